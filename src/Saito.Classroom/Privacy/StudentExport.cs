using System.Buffers;
using System.IO.Compression;
using System.Text.Encodings.Web;
using System.Text.Json;
using System.Text.Json.Nodes;
using Saito.Classroom.Access;
using Saito.Pipeline.Archiving;
using Saito.Pipeline.Export;
using Saito.Pipeline.Queries;
using Saito.Storage;
using Saito.Storage.Database;
using Saito.Storage.School;

namespace Saito.Classroom.Privacy;

/// <summary>Streams all that is held on one person as a ZIP file. Its calls block.</summary>
public sealed class StudentExport(School school, AuditLog audit, ReadingQuery query, Store store)
{
    private const int ChunkBytes = 256 << 10;

    private static readonly JsonSerializerOptions Json = new(JsonSerializerDefaults.Web)
    {
        WriteIndented = true,
        Encoder = JavaScriptEncoder.Create(System.Text.Unicode.UnicodeRanges.All),
    };

    public void Write(long id, Viewer who, Stream output, CancellationToken cancel)
    {
        audit.Record(who, "Exported all that is held", id);
        audit.Flush();
        var record = new StudentRecord(school, query, id);
        var facts = Facts(record);

        // Not disposed after a failure, as that would write the directory that makes a part look like the whole.
        var zip = new ZipArchive(output, ZipArchiveMode.Create, leaveOpen: true);
        using (var file = zip.CreateEntry("student.json").Open())
        {
            JsonSerializer.Serialize(file, facts, Json);
        }

        var worn = record.Worn.ConvertAll(span => new ReadingFilter(span.Device, null, span.Range));
        WriteCsv(zip.CreateEntry("readings.csv", CompressionLevel.Fastest), worn.SelectMany(query.Readings), cancel);
        WriteCsv(zip.CreateEntry("frames.csv", CompressionLevel.Fastest), worn.SelectMany(query.Frames), cancel);
        zip.Dispose();
    }

    private static void WriteCsv<T>(ZipArchiveEntry entry, IEnumerable<Page<T>> pages, CancellationToken cancel)
    {
        using var file = entry.Open();
        var text = new RowText<T>(TextFormat.Csv);
        var chunk = new ArrayBufferWriter<byte>();
        text.Begin(chunk);
        foreach (var page in pages)
        {
            cancel.ThrowIfCancellationRequested();
            text.Write(page.Series, page.Samples.Span, chunk);
            if (chunk.WrittenCount >= ChunkBytes)
            {
                file.Write(chunk.WrittenSpan);
                chunk.ResetWrittenCount();
            }
        }

        file.Write(chunk.WrittenSpan);
    }

    private static DateTime? Time(long? time) => time is null or UnixTime.End ? null : UnixTime.ToDateTime(time.Value);

    private object Facts(StudentRecord record)
    {
        var person = record.Person;
        var rows = record.Rows;
        var classes = school.State.Classes;
        return new
        {
            Version = 1,
            Profile = new
            {
                person.Id,
                person.Name,
                person.IsAide,
                Born = person.BornDay is { } born ? DateOnly.FromDayNumber(born) : (DateOnly?)null,
                person.Badge,
                person.Notes,
                AlertLimits = person.Limits is null ? null : JsonNode.Parse(person.Limits),
                Classes = rows.Memberships.Select(member => classes.GetValueOrDefault(member.ClassId)?.Name),
            },
            Contacts = rows
                .Contacts.OrderBy(one => one.Id)
                .Select(one => new
                {
                    one.Name,
                    one.Email,
                    one.Phone,
                    GetsArrivalMail = one.Notify,
                }),
            Attendance = rows
                .CheckIns.OrderBy(one => one.Time)
                .Select(one => new
                {
                    Day = DateOnly.FromDayNumber(one.SchoolDay),
                    Time = Time(one.Time),
                    one.Source,
                    one.IsUndone,
                }),
            BadgeScans = record
                .Scans.OrderBy(one => one.FromTime)
                .Select(one => new { Time = Time(one.FromTime), Reader = one.Device }),
            Letters = rows
                .Emails.OrderBy(one => one.CreatedAt)
                .Select(one => new
                {
                    Time = Time(one.CreatedAt),
                    one.Recipient,
                    one.Subject,
                    one.Body,
                    State = $"{one.State}",
                    one.Problem,
                }),
            Alerts = record
                .Alerts.OrderBy(one => one.FromTime)
                .Select(one => new
                {
                    Start = Time(one.FromTime),
                    End = Time(one.ToTime),
                    one.Device,
                    one.Kind,
                    one.Severity,
                    one.Why,
                    one.AnsweredBy,
                    AnsweredAt = one.AnsweredBy is null ? null : Time(one.AnsweredAt),
                    Outcome = one.Outcome.ToString(),
                    one.OutcomeBy,
                    OutcomeAt = Time(one.OutcomeAt),
                    one.IsMissed,
                }),
            ShakingBouts = rows
                .ShakingBouts.OrderBy(one => one.FromTime)
                .Select(one => new
                {
                    From = Time(one.FromTime),
                    To = Time(one.ToTime),
                    one.SteadySeconds,
                    one.Hertz,
                    StrengthG = one.Strength,
                    one.RaisedAlert,
                }),
            Assignments = rows
                .Assignments.OrderBy(one => one.FromTime)
                .Select(one => new
                {
                    one.Device,
                    Class = classes.GetValueOrDefault(one.ClassId)?.Name,
                    From = Time(one.FromTime),
                    To = Time(one.ToTime),
                }),
            LessonNotes = record.Notes.Select(one => new
            {
                Time = Time(one.Time),
                one.Author,
                one.Note,
            }),
            Rejects = store
                .Rejects.Where(new SpanSet(record.Worn).Has)
                .Select(one => new
                {
                    Time = Time(one.Time),
                    one.Device,
                    one.Topic,
                    one.Payload,
                    one.Reason,
                }),
            Audit = rows
                .Audit.OrderBy(one => one.Time)
                .Select(one => new
                {
                    Time = Time(one.Time),
                    one.Who,
                    one.What,
                }),
        };
    }
}
