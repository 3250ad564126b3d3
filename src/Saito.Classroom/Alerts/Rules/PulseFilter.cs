namespace Saito.Classroom.Alerts.Rules;

/// <summary>Puts right two habits of heart-rate sensors, before a rule sees their readings.</summary>
internal struct PulseFilter
{
    // The largest value of a byte, which many sensors send for "no reading".
    private const double NoReading = 255;

    // High, half, high, half. Fewer could be a normal rate that was doubled once.
    private const int FewestFlips = 3;

    private double _previous;
    private long _previousTime;
    private int _flips;

    /// <summary>The rate to judge, or null to pass the reading over.</summary>
    public double? Correct(in SensorReading reading, double highLimit)
    {
        var rate = reading.Value;
        var previous = _previous;
        var followsAtOnce = reading.Time - _previousTime <= reading.UsualInterval * 3 / 2;
        _previous = rate;
        _previousTime = reading.Time;
        var isHalved = previous >= highLimit && previous != NoReading && IsHalf(rate, previous);
        var isRestored = _flips > 0 && IsHalf(previous, rate);
        _flips = isHalved || isRestored ? _flips + 1 : 0;

        // If it comes again at once, it may be a real rate that the sensor cannot count beyond.
        var followsHighRate = previous == NoReading ? followsAtOnce : previous >= highLimit;
        if (rate == NoReading && !followsHighRate)
        {
            return null;
        }

        // A sensor that cannot keep up counts every other beat, and so flips between the rate and half of it.
        return isHalved && _flips >= FewestFlips ? previous : rate;
    }

    private static bool IsHalf(double rate, double whole) => Math.Abs((2 * rate) - whole) <= 0.05 * whole;
}
