using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Classroom.Live;

/// <summary>One student at a glance.</summary>
/// <param name="Age">In seconds: that of the heart rate or, without one, of the newest vital sign.</param>
public sealed record Tile(
    long Id,
    TileState State,
    int? Age,
    Vital? Hr,
    double?[] Trend,
    Vital? SkinTemp,
    Vital? CoreTemp,
    Vital? BpSys,
    Vital? BpDia
)
{
    // A value is stale after three of its sensor's periods, within these bounds. A longer period is a gap in the
    // signal rather than the sensor's pace. A cuff measures far less often than the rest.
    private const long EarliestStale = 10 * UnixTime.Second;
    private const long LatestStale = 90 * UnixTime.Second;
    private const long LatestStaleForCuff = 45 * UnixTime.Minute;

    /// <summary>Whether the student is flapping, rocking or the like. That is no alert.</summary>
    public bool IsRhythmic { get; init; }

    public static Tile Of(Person student, SchoolState school, LiveReadings live, long now)
    {
        var assignments = school.AssignmentsOf(student.Id).ToList();
        Vital? VitalOf(string channel, long latestStale) =>
            ToVital(Newest(assignments, live, channel).Channel, now, latestStale);

        var (heartChannel, wornSince) = Newest(assignments, live, "hr");
        var heartRate = ToVital(heartChannel, now, LatestStale);
        var skin = VitalOf("skin_temp", LatestStale);
        var core = VitalOf("core_temp", LatestStale);
        var systolic = VitalOf("bp_sys", LatestStaleForCuff);
        var diastolic = VitalOf("bp_dia", LatestStaleForCuff);

        // The heart rate is what a teacher looks for, so a fresh temperature does not make up for it.
        Vital?[] others = [skin, core, systolic, diastolic];
        var leading = heartRate ?? others.OfType<Vital>().MinBy(vital => vital.Age);
        var state = StateOf(hasDevice: assignments.Count > 0, leading);
        var trend = heartChannel?.Trend(now, wornSince) ?? [];
        return new Tile(student.Id, state, leading?.Age, heartRate, trend, skin, core, systolic, diastolic);
    }

    /// <summary>The channel on whichever device sent it last, and since when the student has had that device.</summary>
    private static (LiveChannel? Channel, long WornSince) Newest(
        List<Assignment> assignments,
        LiveReadings live,
        string name
    )
    {
        LiveChannel? newest = null;
        long wornSince = 0;
        foreach (var assignment in assignments)
        {
            // What a device sent before the student got it is someone else's.
            var channel = live.Of(assignment.Device).Latest(name);
            if (channel is null || channel.Time < assignment.FromTime)
            {
                continue;
            }

            if (newest is null || channel.Time > newest.Time)
            {
                newest = channel;
                wornSince = assignment.FromTime;
            }
        }

        return (newest, wornSince);
    }

    private static Vital? ToVital(LiveChannel? channel, long now, long latestStale)
    {
        if (channel is null)
        {
            return null;
        }

        var age = Math.Max(0, now - channel.Time);
        var staleAfter = Math.Clamp(3 * channel.Period, EarliestStale, latestStale);
        return new Vital(channel.Value, (int)(age / UnixTime.Second), Stale: age > staleAfter);
    }

    private static TileState StateOf(bool hasDevice, Vital? leading)
    {
        if (!hasDevice)
        {
            return TileState.NoDevice;
        }

        if (leading is null)
        {
            return TileState.Waiting;
        }

        return leading.Stale ? TileState.Stale : TileState.Live;
    }
}
