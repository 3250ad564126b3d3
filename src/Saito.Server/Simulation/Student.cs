using Saito.Storage.School;

namespace Saito.Server.Simulation;

/// <summary>
/// A made-up student in a lesson that repeats: five minutes sitting, five standing, then twenty of slow movement.
/// Each value follows from the seed and the time alone, so any thread can ask for any moment.
/// </summary>
internal sealed class Student(int seed)
{
    public const int PerClass = 16;

    private const double SittingEnds = 300;
    private const double StandingEnds = 600;
    private const double LessonEnds = 1800;

    /// <summary>Where in the lesson the student is at a time, if a teacher decides that instead of the clock.</summary>
    public Func<PhaseKind>? Phase { get; init; }

    /// <summary>Changes a channel's value at a time, to stage an incident.</summary>
    public Func<string, double, double, double>? Incident { get; init; }

    /// <summary>A mat's pressure picture: two feet that follow the centre of pressure.</summary>
    public int[][] Grid(DeviceKind mat, double seconds)
    {
        var (forward, side, load) = (
            Read(mat, "cop_x", seconds),
            Read(mat, "cop_y", seconds),
            Read(mat, "load", seconds)
        );
        double Pad(int row, int column, double atRow, double atColumn) =>
            Math.Exp(-(Math.Pow(row - atRow, 2) / 5) - (Math.Pow(column - atColumn, 2) / 2.5));
        double Foot(int row, int column, double at) =>
            ((1 + (forward / 8)) * Pad(row, column, 4, at)) + ((1.2 - (forward / 8)) * Pad(row, column, 11, at));
        return
        [
            .. Enumerable
                .Range(0, 16)
                .Select(row =>
                    Enumerable
                        .Range(0, 16)
                        .Select(column =>
                            (int)(
                                load
                                / 4
                                * (
                                    ((1 - (side / 8)) * Foot(row, column, 4))
                                    + ((1 + (side / 8)) * Foot(row, column, 11))
                                )
                            )
                        )
                        .ToArray()
                ),
        ];
    }

    /// <summary>What a sensor reads, <paramref name="seconds"/> into the lessons, rounded as a real one would.</summary>
    public double Read(DeviceKind device, string channel, double seconds) =>
        Healthy(device, channel, seconds) is var value && Incident is null ? value : Incident(channel, seconds, value);

    private double Healthy(DeviceKind device, string channel, double seconds)
    {
        var time = Phase?.Invoke() switch
        {
            null => seconds % LessonEnds,
            PhaseKind.Sitting => 0,
            PhaseKind.Movement => LessonEnds / 2,
            _ => SittingEnds,
        };
        var sitting = time < SittingEnds;
        var effort = Math.Clamp((time - StandingEnds) / 120, 0, 1) * Math.Clamp((LessonEnds - time) / 120, 0, 1);
        var weight = 300 + (300 * Trait(1));
        var inUse = device.Name == "seat" == sitting;
        var sway = (0.3 + (0.7 * Trait(2))) * (sitting ? 0.4 : 1);
        var form = effort * Math.Sin((seconds / 1.3) + seed);
        return channel switch
        {
            "hr" => Math.Round(68 + (18 * Trait(3)) + (28 * effort) + (4 * Drift(4, seconds / 9))),
            "skin_temp" => Math.Round(32 + (1.5 * Trait(5)) + (0.8 * effort) + (0.2 * Drift(6, seconds / 90)), 2),
            "core_temp" => Math.Round(36.6 + (0.3 * Trait(7)) + (0.3 * effort) + (0.05 * Drift(8, seconds / 200)), 2),
            "bp_sys" => Math.Round(102 + (12 * Trait(9)) + (14 * effort) + (3 * Drift(10, seconds / 30))),
            "bp_dia" => Math.Round(62 + (9 * Trait(11)) + (4 * effort) + (2 * Drift(12, seconds / 30))),
            "spo2" => Math.Round(97.6 + Drift(13, seconds / 20)),
            "battery" => Math.Round(100 - (30 * Trait(14)) - (seconds / 600 % 50)),
            "acc_x" => Math.Round((0.4 * form) + (0.02 * Drift(15, seconds * 3)), 3),
            "acc_y" => Math.Round(-0.3 + (0.2 * form) + (0.02 * Drift(16, seconds * 3)), 3),
            "acc_z" => Math.Round(0.95 - (0.1 * form * form) + (0.02 * Drift(17, seconds * 3)), 3),
            "head_x" => Math.Round((2 * sway * Wander(18, seconds)) + (12 * form), 2),
            "head_y" => Math.Round((1.2 * sway * Wander(20, seconds)) + (8 * form), 2),
            "head_z" => Math.Round((sitting ? 105 : 135) + (25 * Trait(1)) - (6 * form * form), 2),
            "cop_x" => inUse ? Math.Round((sway * Wander(18, seconds)) + (4 * form), 3) : 0,
            "cop_y" => inUse ? Math.Round((0.6 * sway * Wander(20, seconds)) + (6 * form), 3) : 0,
            "load" => inUse ? Math.Round((weight * (sitting ? 0.8 : 1)) + (2 * Drift(22, seconds)), 1) : 0,
            _ => throw new ArgumentOutOfRangeException(nameof(channel), channel, "No such sensor."),
        };
    }

    /// <summary>A fixed number from 0 to 1.</summary>
    private double Trait(int which, long step = 0)
    {
        var bits = System.IO.Hashing.XxHash3.HashToUInt64(
            System.Runtime.InteropServices.MemoryMarshal.AsBytes<long>([seed, which, step])
        );
        return (bits >> 11) / (double)(1L << 53);
    }

    /// <summary>Smooth noise from -1 to 1, which changes course once in each unit of <paramref name="at"/>.</summary>
    private double Drift(int which, double at)
    {
        var step = (long)at;
        return (2 * double.Lerp(Trait(which, step), Trait(which, step + 1), (1 - Math.Cos((at - step) * Math.PI)) / 2))
            - 1;
    }

    private double Wander(int which, double seconds) =>
        Drift(which, seconds / 3) + (0.3 * Drift(which + 1, seconds * 1.5));
}
