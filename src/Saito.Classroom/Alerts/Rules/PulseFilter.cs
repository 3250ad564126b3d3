using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>Knows two habits of heart-rate sensors: halving a high rate, and a code that looks like one.</summary>
internal struct PulseFilter
{
    // High, half, high, half. Fewer could be a normal rate that was doubled once.
    private const int FewestFlips = 3;

    private double _previous;
    private long _previousTime;
    private int _flips;

    /// <summary>Whether the sensor's code for "no value" carries on a high rate, and so is a rate itself.</summary>
    public readonly bool Continues(in SensorReading reading, double highLimit, bool isInherited)
    {
        if (_previousTime == 0)
        {
            return isInherited;
        }

        var isRecent = reading.Time - _previousTime <= Math.Max(UnixTime.Minute, 3 * reading.UsualInterval);
        return isRecent && _previous >= highLimit;
    }

    /// <summary>Takes each reading that was believed, and returns the rate to judge.</summary>
    public double Correct(in SensorReading reading, double highLimit)
    {
        var rate = reading.Value;
        var previous = _previous;
        _previous = rate;
        _previousTime = reading.Time;
        var isHalved = previous >= highLimit && IsHalf(rate, previous);
        var isRestored = _flips > 0 && IsHalf(previous, rate);
        _flips = isHalved || isRestored ? _flips + 1 : 0;

        // A sensor that cannot keep up counts every other beat, and so flips between the rate and half of it.
        return isHalved && _flips >= FewestFlips ? previous : rate;
    }

    private static bool IsHalf(double rate, double whole) => Math.Abs((2 * rate) - whole) <= 0.05 * whole;
}
