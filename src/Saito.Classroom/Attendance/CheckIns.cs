using Saito.Classroom.Live;
using Saito.Pipeline.Payloads;
using Saito.Pipeline.Queries;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Classroom.Attendance;

/// <summary>Who has arrived, by a teacher's tap or by a reader. Its calls block.</summary>
public sealed class CheckIns(School school, SchoolClock clock, LiveReadings live, ReadingQuery query)
{
    private const int UnknownScansKept = 5;

    private readonly AttendanceTable _attendance = school.Store.Attendance;

    // What the scans were last read for. While none of it changes, reading them again would find nothing new.
    private (long Scans, RosterState? Roster, DateOnly Day) _lastRead;

    /// <summary>Today's scans that matched nobody, newest first.</summary>
    public IReadOnlyList<BadgeScan> UnknownScans { get; private set; } = [];

    /// <summary>Changes whenever a reader sends something.</summary>
    public long Scans => live.Devices.Sum(device => device.Value.Latest(Badge.Channel)?.Count ?? 0);

    public static CheckIn Row(long personId, DateOnly day, long time, string source) =>
        new()
        {
            Id = SchoolRow.IdOf($"check-in {personId} {day.DayNumber}"),
            PersonId = personId,
            SchoolDay = day.DayNumber,
            Time = time,
            Source = source,
        };

    /// <summary>By person.</summary>
    public Dictionary<long, CheckIn> Of(DateOnly day) =>
        _attendance.CheckInsOf(day).Where(checkIn => !checkIn.IsUndone).ToDictionary(checkIn => checkIn.PersonId);

    public void Set(long personId, bool present, string source)
    {
        var wasPresent = Of(clock.Today).ContainsKey(personId);
        if (present != wasPresent)
        {
            _attendance.Save(Row(personId, clock.Today, clock.Now, source) with { IsUndone = !present });
        }
    }

    public HeadCount? HeadCountOf(long classId, DateOnly day) => _attendance.FindHeadCount(HeadCountId(classId, day));

    public void SetHeadCount(long classId, int students, int aides)
    {
        SchoolException.Unless(
            students is >= 0 and < 1000 && aides is >= 0 and < 1000,
            "A head count goes from 0 to 999."
        );
        _attendance.Save(
            new HeadCount
            {
                Id = HeadCountId(classId, clock.Today),
                Students = students,
                Aides = aides,
            }
        );
    }

    /// <summary>Turns today's scans into check-ins. They come from the database, so a crash loses none.</summary>
    /// <param name="scans"><see cref="Scans"/> as it was before the writer caught up.</param>
    /// <param name="othersStore">Whether other servers store scans too, which this one has not seen.</param>
    public void ReadScans(long scans, bool othersStore = false)
    {
        var state = school.State;
        var today = clock.Today;
        if (_lastRead == (scans, state.Roster, today) && !othersStore)
        {
            return;
        }

        var owners = state
            .People.Values.Where(person => person.Badge.Length > 0)
            .ToLookup(person => Badge.Number(person.Badge), person => person.Id);
        var todaysScans = BadgeScan.Read(query, new TimeRange(clock.At(today), clock.At(today.AddDays(1))));
        _attendance.Save(NewArrivals(todaysScans, owners, today));
        UnknownScans = [.. todaysScans.Where(scan => !owners.Contains(scan.Id)).Reverse().Take(UnknownScansKept)];
        _lastRead = (scans, state.Roster, today);
    }

    private static long HeadCountId(long classId, DateOnly day) =>
        SchoolRow.IdOf($"head count {classId} {day.DayNumber}");

    /// <summary>A person's first scan checks them in. After an undo, so does their next one.</summary>
    private List<CheckIn> NewArrivals(List<BadgeScan> scans, ILookup<double, long> owners, DateOnly day)
    {
        var known = _attendance.CheckInsOf(day).ToDictionary(checkIn => checkIn.PersonId);
        var arrivals = new List<CheckIn>();
        foreach (var scan in scans)
        {
            foreach (var personId in owners[scan.Id])
            {
                var old = known.GetValueOrDefault(personId);
                if (old is null || (old.IsUndone && scan.Time > old.Time))
                {
                    known[personId] = Row(personId, day, scan.Time, scan.Reader);
                    arrivals.Add(known[personId]);
                }
            }
        }

        return arrivals;
    }
}
