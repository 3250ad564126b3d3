using System.Numerics;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>Two seconds of wrist acceleration, summed up without a spectrum.</summary>
/// <param name="Strength">RMS about the mean of all axes together, in g.</param>
/// <param name="Jerk">RMS of the change from slot to slot, in g.</param>
/// <param name="Straightness">1 for movement along any one line, down to a third for movement in all directions.</param>
/// <param name="ShareOfX">The part of the jerk's power that lies along x, which on most bands is the forearm.</param>
internal readonly record struct WristWindow(double Strength, double Jerk, double Straightness, double ShareOfX)
{
    public const int Slots = 2 * WristAxis.Hertz;

    /// <summary>The frequency of the sine wave that has this ratio of jerk to strength.</summary>
    public double Hertz => Math.Asin(Math.Min(1, Jerk / Strength / 2)) * WristAxis.Hertz / Math.PI;

    /// <summary>Work such as sawing: moderate strokes led by the forearm, with the hand moving in more than one direction.</summary>
    public bool IsLikeWork => Hertz < 4 && Jerk < 1.3 && ShareOfX > 0.38 && Straightness < 0.85;

    public static WristWindow Before(long end, WristAxis x, WristAxis y, WristAxis z)
    {
        Vector3 sum = default,
            squares = default,
            jerks = default,
            crossed = default,
            previous = default;
        var first = At(end - Slots);
        for (var slot = end - Slots + 1; slot < end; slot++)
        {
            var value = At(slot) - first;
            var change = value - previous;
            sum += value;
            squares += value * value;
            jerks += change * change;
            crossed += change * new Vector3(change.Y, change.Z, change.X);
            previous = value;
        }

        var power = Vector3.Sum(jerks);
        return new WristWindow(
            Math.Sqrt(Math.Max(0, Vector3.Sum(squares) - (sum.LengthSquared() / Slots)) / Slots),
            Math.Sqrt(power / (Slots - 1)),
            (jerks.LengthSquared() + (2 * crossed.LengthSquared())) / (power * power),
            jerks.X / power
        );

        Vector3 At(long slot) => new Vector3(x[slot], y[slot], z[slot]) / 1000;
    }
}
