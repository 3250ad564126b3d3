using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>
/// Tells a vital sign that collapses from a sensor that comes off. Both end at a value that is too low to be
/// plausible, but a collapse passes through the values between, and a sensor that comes off skips them.
/// </summary>
internal struct FallDetector
{
    private const int FewestLowReadings = 3;
    private const int FewestSteepDrops = 2;
    private const double SteepDropShare = 0.1;

    private long _lastTime;
    private double _lastValue;
    private double _lastDrop;
    private bool _isInUrgentRange;
    private int _lowReadings;
    private int _steepDrops;
    private bool _hasCollapsed;

    /// <summary>Takes each reading that was believed.</summary>
    public void Add(in SensorReading reading, double warning, double urgent)
    {
        var value = reading.Value;
        _steepDrops = IsSteepDrop(value) ? _steepDrops + 1 : 0;
        _lowReadings = value < warning ? _lowReadings + 1 : 0;

        // A student's own limit can put the urgent range below every plausible value.
        _isInUrgentRange = value < Math.Max(urgent, reading.Sensor.Minimum + 10);
        _hasCollapsed = value < reading.Sensor.Minimum || (_hasCollapsed && _isInUrgentRange);
        _lastDrop = _lastValue - value;
        _lastValue = value;
        _lastTime = reading.Time;
    }

    /// <summary>Whether a reading under the plausible range carries on a fall, and so is to be believed.</summary>
    public readonly bool Continues(in SensorReading reading)
    {
        var isRecent = reading.Time - _lastTime <= Math.Max(UnixTime.Minute, 3 * reading.UsualInterval);
        if (reading.Value < 0 || !isRecent)
        {
            return false;
        }

        if (_hasCollapsed || (_isInUrgentRange && _lowReadings >= FewestLowReadings))
        {
            return true;
        }

        // A fast fall has few readings, so it is known by its even steps. Zero is no step: it also means "no pulse".
        var isStep = reading.Value > 0 && IsSteepDrop(reading.Value);
        var drops = isStep ? _steepDrops + 1 : _steepDrops;
        var isEven = _lastValue - reading.Value <= 2 * _lastDrop;
        return drops >= FewestSteepDrops && isEven && (isStep || _isInUrgentRange);
    }

    private readonly bool IsSteepDrop(double value) => value <= _lastValue * (1 - SteepDropShare);
}
