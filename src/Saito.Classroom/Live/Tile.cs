using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Classroom.Live;

/// <summary>A value on a tile, its age in seconds, and whether it is older than its sensor's pace explains.</summary>
public sealed record Vital(double Value, int Age, bool Stale);

public enum TileState
{
    NoDevice,
    Waiting,
    Live,
    Stale,
}

/// <summary>One student at a glance. <see cref="Age"/> is that of the heart rate or, without one, of the newest vital sign.</summary>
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
    private const long LeastPatience = 10 * UnixTime.Second;

    // A period longer than these is a gap in the signal rather than the sensor's pace. A cuff measures far less often than the rest.
    private const long MostPatience = 90 * UnixTime.Second;
    private const long MostCuffPatience = 45 * UnixTime.Minute;

    public static Tile Of(Person student, SchoolState school, LiveReadings live, long now)
    {
        var devices = school
            .AssignmentsOf(student.Id)
            .Select(assignment => (assignment.FromTime, Live: live.Of(assignment.Device)))
            .ToList();

        // What a device sent before the student got it is someone else's.
        (LiveChannel? Channel, long Since) Newest(string channel) =>
            devices
                .Select(device => (Channel: device.Live.Latest(channel), device.FromTime))
                .Where(one => one.Channel?.Time >= one.FromTime)
                .DefaultIfEmpty()
                .MaxBy(one => one.Channel?.Time ?? 0);

        Vital? VitalOf(string channel, long mostPatience = MostPatience) =>
            Newest(channel).Channel is { } newest
                ? new Vital(
                    newest.Value,
                    (int)(Math.Max(0, now - newest.Time) / UnixTime.Second),
                    now - newest.Time > Math.Clamp(3 * newest.Period, LeastPatience, mostPatience)
                )
                : null;

        var (heart, since) = Newest("hr");
        Vital?[] vitals =
        [
            VitalOf("hr"),
            VitalOf("skin_temp"),
            VitalOf("core_temp"),
            VitalOf("bp_sys", MostCuffPatience),
            VitalOf("bp_dia", MostCuffPatience),
        ];

        // The heart rate is what a teacher looks for, so a fresh temperature does not make up for it.
        var lead = vitals[0] ?? vitals.OfType<Vital>().MinBy(vital => vital.Age);
        var state =
            devices.Count == 0 ? TileState.NoDevice
            : lead is null ? TileState.Waiting
            : lead.Stale ? TileState.Stale
            : TileState.Live;
        return new Tile(
            student.Id,
            state,
            lead?.Age,
            vitals[0],
            heart?.Trend(now, since) ?? [],
            vitals[1],
            vitals[2],
            vitals[3],
            vitals[4]
        );
    }
}
