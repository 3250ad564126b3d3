using System.IO.Hashing;
using System.Runtime.InteropServices;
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

    // Effort rises and falls over this many seconds at each end of the movement.
    private const double WarmUpSeconds = 120;

    // A mat is a square of cells. These are the rows and columns on which the feet stand.
    private const int GridSize = 16;
    private const int ToeRow = 4;
    private const int HeelRow = 11;
    private const int LeftColumn = 4;
    private const int RightColumn = 11;

    /// <summary>
    /// Gives the lesson's current phase, when a teacher sets it. Without this, the phase follows the clock.
    /// </summary>
    public Func<PhaseKind>? Phase { get; init; }

    /// <summary>
    /// Stages an incident: given the channel, the seconds and the healthy value, returns the value to send.
    /// </summary>
    public Func<string, double, double, double>? Incident { get; init; }

    /// <summary>A mat's frame of pressures: two feet, whose load shifts with the centre of pressure.</summary>
    public int[][] Grid(DeviceKind mat, double seconds)
    {
        var forwardLean = Read(mat, "cop_x", seconds) / 8;
        var rightLean = Read(mat, "cop_y", seconds) / 8;
        var load = Read(mat, "load", seconds);
        var grid = new int[GridSize][];
        for (var row = 0; row < GridSize; row++)
        {
            grid[row] = new int[GridSize];
            for (var column = 0; column < GridSize; column++)
            {
                var left = (1 - rightLean) * FootPressure(row, column - LeftColumn, forwardLean);
                var right = (1 + rightLean) * FootPressure(row, column - RightColumn, forwardLean);
                grid[row][column] = (int)(load / 4 * (left + right));
            }
        }

        return grid;
    }

    /// <summary>
    /// What a sensor reads, <paramref name="seconds"/> into the lessons, rounded as a real one would.
    /// </summary>
    public double Read(DeviceKind device, string channel, double seconds)
    {
        var value = HealthyValue(device, channel, seconds);
        return Incident is null ? value : Incident(channel, seconds, value);
    }

    private static double FootPressure(int row, int columnsFromFoot, double forwardLean)
    {
        var toes = (1 + forwardLean) * Falloff(row - ToeRow, columnsFromFoot);
        var heel = (1.2 - forwardLean) * Falloff(row - HeelRow, columnsFromFoot);
        return toes + heel;
    }

    /// <summary>An oval bell curve, which is 1 at its centre.</summary>
    private static double Falloff(int rows, int columns) =>
        Math.Exp(-(Math.Pow(rows, 2) / 5) - (Math.Pow(columns, 2) / 2.5));

    private double HealthyValue(DeviceKind device, string channel, double seconds)
    {
        var lessonSeconds = Phase?.Invoke() switch
        {
            null => seconds % LessonEnds,
            PhaseKind.Sitting => 0,
            PhaseKind.Movement => LessonEnds / 2,
            _ => SittingEnds,
        };
        var sitting = lessonSeconds < SittingEnds;
        var warmUp = Math.Clamp((lessonSeconds - StandingEnds) / WarmUpSeconds, 0, 1);
        var coolDown = Math.Clamp((LessonEnds - lessonSeconds) / WarmUpSeconds, 0, 1);
        var effort = warmUp * coolDown;
        var weight = 300 + (300 * Trait(1));
        var isSeat = device.Name == "seat";
        var inUse = sitting ? isSeat : !isSeat;
        var sway = (0.3 + (0.7 * Trait(2))) * (sitting ? 0.4 : 1);
        var movement = effort * Math.Sin((seconds / 1.3) + seed);
        return channel switch
        {
            "hr" => Math.Round(68 + (18 * Trait(3)) + (28 * effort) + (4 * Drift(4, seconds / 9))),
            "skin_temp" => Math.Round(32 + (1.5 * Trait(5)) + (0.8 * effort) + (0.2 * Drift(6, seconds / 90)), 2),
            "core_temp" => Math.Round(36.6 + (0.3 * Trait(7)) + (0.3 * effort) + (0.05 * Drift(8, seconds / 200)), 2),
            "bp_sys" => Math.Round(102 + (12 * Trait(9)) + (14 * effort) + (3 * Drift(10, seconds / 30))),
            "bp_dia" => Math.Round(62 + (9 * Trait(11)) + (4 * effort) + (2 * Drift(12, seconds / 30))),
            "spo2" => Math.Round(97.6 + Drift(13, seconds / 20)),
            "battery" => Math.Round(100 - (30 * Trait(14)) - (seconds / 600 % 50)),
            "acc_x" => Math.Round((0.4 * movement) + (0.02 * Drift(15, seconds * 3)), 3),
            "acc_y" => Math.Round(-0.3 + (0.2 * movement) + (0.02 * Drift(16, seconds * 3)), 3),
            "acc_z" => Math.Round(0.95 - (0.1 * movement * movement) + (0.02 * Drift(17, seconds * 3)), 3),
            "head_x" => Math.Round((2 * sway * Wander(18, seconds)) + (12 * movement), 2),
            "head_y" => Math.Round((1.2 * sway * Wander(20, seconds)) + (8 * movement), 2),
            "head_z" => Math.Round((sitting ? 105 : 135) + (25 * Trait(1)) - (6 * movement * movement), 2),
            "cop_x" => inUse ? Math.Round((sway * Wander(18, seconds)) + (4 * movement), 3) : 0,
            "cop_y" => inUse ? Math.Round((0.6 * sway * Wander(20, seconds)) + (6 * movement), 3) : 0,
            "load" => inUse ? Math.Round((weight * (sitting ? 0.8 : 1)) + (2 * Drift(22, seconds)), 1) : 0,
            _ => throw new ArgumentOutOfRangeException(nameof(channel), channel, "No such sensor."),
        };
    }

    /// <summary>
    /// A random number from 0 to 1 that never changes for this student. Each <paramref name="stream"/> gives an
    /// independent one.
    /// </summary>
    private double Trait(int stream, long step = 0)
    {
        var hash = XxHash3.HashToUInt64(MemoryMarshal.AsBytes<long>([seed, stream, step]));

        // A double holds 53 bits.
        return (hash >> 11) / (double)(1L << 53);
    }

    /// <summary>
    /// Smooth noise from -1 to 1, which changes course once in each unit of <paramref name="position"/>.
    /// </summary>
    private double Drift(int stream, double position)
    {
        var step = (long)position;
        var blend = (1 - Math.Cos((position - step) * Math.PI)) / 2;
        var noise = double.Lerp(Trait(stream, step), Trait(stream, step + 1), blend);
        return (2 * noise) - 1;
    }

    /// <summary>Postural sway: a slow drift with a small, quick one on top.</summary>
    private double Wander(int stream, double seconds) =>
        Drift(stream, seconds / 3) + (0.3 * Drift(stream + 1, seconds * 1.5));
}
