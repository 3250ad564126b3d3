using System.Text.RegularExpressions;
using Saito.Pipeline.Payloads;
using Saito.Pipeline.Queries;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Classroom.Privacy;

/// <summary>All that is held on one person. An export writes it out and an erasure deletes it, so the two cannot differ. Making one blocks.</summary>
internal sealed class StudentRecord
{
    private const long SchoolDay = 12 * 60 * UnixTime.Minute;

    public StudentRecord(School school, ReadingQuery query, long id)
    {
        Rows = new PersonalRows(school.Tables, id);
        Person = Rows.Person ?? throw new SchoolException("This person is no longer on the roster.");
        Worn =
        [
            .. Rows
                .Assignments.OrderBy(one => one.FromTime)
                .Select(one => new ErasureSpan
                {
                    PersonId = id,
                    Device = one.Device,
                    FromTime = one.FromTime,
                    ToTime = one.ToTime,
                }),
        ];
        Scans = FindScans(school, query);

        // A span that was assigned afterwards has alerts that were nobody's when they fired.
        var worn = Worn.ToLookup(span => span.Device);
        Alerts =
        [
            .. Rows.Alerts,
            .. school
                .Tables.Where<AlertRow>(nameof(AlertRow.StudentId), 0)
                .Where(alert => worn[alert.Device].Any(span => span.Range.Contains(alert.FromTime))),
        ];

        // Scripts without capitals have no spaces to find a name's ends by.
        Name = new Regex(
            $@"(?<![\p{{Lu}}\p{{Ll}}]){Regex.Escape(Person.Name)}(?![\p{{Lu}}\p{{Ll}}])",
            RegexOptions.IgnoreCase | RegexOptions.CultureInvariant
        );
        Notes = school.Tables.All<LessonNote>().FindAll(note => Name.IsMatch(note.Note) && !HasNamesake(school, note));
    }

    public Person Person { get; }

    public PersonalRows Rows { get; }

    /// <summary>Each device for as long as the person had it, oldest first.</summary>
    public List<ErasureSpan> Worn { get; }

    /// <summary>Each reading in which a badge reader sent the person's id.</summary>
    public List<ErasureSpan> Scans { get; }

    public List<AlertRow> Alerts { get; }

    /// <summary>Finds the person's whole name in a text.</summary>
    public Regex Name { get; }

    /// <summary>The teachers' notes that name the person.</summary>
    public List<LessonNote> Notes { get; }

    private bool HasNamesake(School school, LessonNote note) =>
        school.Tables.Find<Lesson>(note.LessonId) is { } lesson
        && school.State.PeopleOf(lesson.ClassId).Any(other => other.Id != Person.Id && Name.IsMatch(other.Name));

    /// <summary>
    /// Badges change hands, and the check-ins tell when. A scan is the person's if it repeats one that checked them in that day,
    /// or if it is of their present badge and nobody else has arrived with that since.
    /// </summary>
    private List<ErasureSpan> FindScans(School school, ReadingQuery query)
    {
        var badge = Person.Badge.Length == 0 ? double.NaN : Badge.Number(Person.Badge);
        var scans = query
            .Readings(new ReadingFilter(null, Badge.Channel, TimeRange.All))
            .SelectMany(page =>
                page.Samples.ToArray().Select(scan => (Reader: page.Series.Device, scan.Time, Id: scan.Value))
            )
            .ToList();
        var arrivals = scans
            .Join(
                school.Tables.All<CheckIn>(),
                scan => (scan.Reader, scan.Time),
                checkIn => (checkIn.Source, checkIn.Time),
                (scan, checkIn) => (scan.Id, scan.Time, checkIn.PersonId)
            )
            .ToList();
        var own = arrivals
            .Where(arrival => arrival.PersonId == Person.Id)
            .ToLookup(arrival => arrival.Id, arrival => new TimeRange(arrival.Time, arrival.Time + SchoolDay));
        var handedOver = arrivals
            .Where(arrival => arrival.Id == badge && arrival.PersonId != Person.Id)
            .Select(arrival => arrival.Time + SchoolDay)
            .DefaultIfEmpty()
            .Max();
        return
        [
            .. from scan in scans
            where (scan.Id == badge && scan.Time >= handedOver) || own[scan.Id].Any(day => day.Contains(scan.Time))
            select new ErasureSpan
            {
                PersonId = Person.Id,
                Device = scan.Reader,
                Channel = Badge.Channel,
                FromTime = scan.Time,
                ToTime = scan.Time + 1,
            },
        ];
    }
}
