using Saito.Classroom.Live;
using Saito.Pipeline.Payloads;
using Saito.Pipeline.Queries;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Classroom.Attendance;

/// <summary>Who has arrived, by a teacher's tap or by a reader. Its calls block.</summary>
public sealed class CheckIns(School school, SchoolClock clock, LiveReadings live, ReadingQuery query)
{
    private (long Scans, SchoolState? State, DateOnly Day) _read;

    /// <summary>Today's scans that matched nobody, newest first.</summary>
    public IReadOnlyList<(long Time, string Reader, double Id)> UnknownScans { get; private set; } = [];

    /// <summary>Changes whenever a reader sends something.</summary>
    public long Scans => live.Devices.Sum(device => device.Value.Latest(Badge.Channel)?.Count ?? 0);

    /// <summary>By person.</summary>
    public Dictionary<long, CheckIn> Of(DateOnly day) =>
        Rows(day).Where(checkIn => !checkIn.IsUndone).ToDictionary(checkIn => checkIn.PersonId);

    public void Set(long personId, bool present, string source)
    {
        if (present != Of(clock.Today).ContainsKey(personId))
        {
            school.Tables.Write(
                new Changes().Save(Row(personId, clock.Today, clock.Now, source) with { IsUndone = !present })
            );
        }
    }

    public HeadCount? HeadCountOf(long classId, DateOnly day) =>
        school.Tables.Find<HeadCount>(HeadCountId(classId, day));

    public void SetHeadCount(long classId, int students, int aides)
    {
        SchoolException.Unless(
            students is >= 0 and < 1000 && aides is >= 0 and < 1000,
            "A head count goes from 0 to 999."
        );
        school.Tables.Write(
            new Changes().Save(
                new HeadCount
                {
                    Id = HeadCountId(classId, clock.Today),
                    Students = students,
                    Aides = aides,
                }
            )
        );
    }

    /// <summary>Turns today's stored scans into check-ins. They come from the database, so none is lost to a crash or an outage.</summary>
    /// <param name="scans"><see cref="Scans"/> as it was before the writer caught up.</param>
    /// <param name="othersStore">Whether other servers store scans too, so that there may be new ones whatever this server has seen.</param>
    public void ReadScans(long scans, bool othersStore = false)
    {
        var (state, today) = (school.State, clock.Today);
        if (_read == (scans, state, today) && !othersStore)
        {
            return;
        }

        var owners = state
            .People.Values.Where(person => person.Badge.Length > 0)
            .ToLookup(person => Badge.Number(person.Badge), person => person.Id);
        var known = Rows(today).ToDictionary(checkIn => checkIn.PersonId);
        var all = query
            .Readings(
                new ReadingFilter(null, Badge.Channel, new TimeRange(clock.At(today), clock.At(today.AddDays(1))))
            )
            .SelectMany(page =>
                page.Samples.ToArray().Select(sample => (sample.Time, Reader: page.Series.Device, Id: sample.Value))
            )
            .Order()
            .ToList();
        var arrivals = all.SelectMany(scan =>
                owners[scan.Id].Select(person => Row(person, today, scan.Time, scan.Reader))
            )
            .Where(arrival =>
                known.GetValueOrDefault(arrival.PersonId) is not { } old || (old.IsUndone && arrival.Time > old.Time)
            )
            .DistinctBy(arrival => arrival.PersonId)
            .ToList();
        if (arrivals.Count > 0)
        {
            school.Tables.Write(new Changes().Save(arrivals));
        }

        UnknownScans = [.. all.Where(scan => !owners.Contains(scan.Id)).Reverse().Take(5)];
        _read = (scans, state, today);
    }

    public static CheckIn Row(long personId, DateOnly day, long time, string source) =>
        new()
        {
            Id = SchoolRow.IdOf($"check-in {personId} {day.DayNumber}"),
            PersonId = personId,
            SchoolDay = day.DayNumber,
            Time = time,
            Source = source,
        };

    private static long HeadCountId(long classId, DateOnly day) =>
        SchoolRow.IdOf($"head count {classId} {day.DayNumber}");

    private List<CheckIn> Rows(DateOnly day) => school.Tables.Where<CheckIn>(nameof(CheckIn.SchoolDay), day.DayNumber);
}
