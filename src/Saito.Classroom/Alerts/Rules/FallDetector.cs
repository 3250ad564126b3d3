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
    private const double FastestFallPerSecond = 10;
    private const long SlowSensorInterval = UnixTime.Second * 3 / 2;
    private const long ShortestSilence = 5 * UnixTime.Second;

    private SensorReading _last;
    private double _lastDrop;
    private bool _isInUrgentRange;
    private int _lowReadings;
    private int _steepDrops;
    private bool _hasCollapsed;
    private bool _isNearBottom;

    /// <summary>Takes each reading that was believed.</summary>
    public void Add(in SensorReading reading, double warning, double urgent)
    {
        var value = reading.Value;
        _steepDrops = IsSteepDrop(value) ? _steepDrops + 1 : 0;
        _lowReadings = value < warning ? _lowReadings + 1 : 0;

        // A student's own limit can put the urgent range below every plausible value.
        _isNearBottom = value < reading.Sensor.Minimum + 10;
        _isInUrgentRange = value < urgent || _isNearBottom;
        _hasCollapsed = value < reading.Sensor.Minimum || (_hasCollapsed && _isInUrgentRange);
        _lastDrop = _last.Value - value;
        _last = reading;
    }

    /// <summary>Whether a reading under the plausible range carries on a fall, and so is to be believed.</summary>
    /// <param name="isInherited">Whether it was urgent before a restart, so that the fall itself went unseen.</param>
    public readonly bool Continues(in SensorReading reading, bool isInherited)
    {
        var hasRecovered = _last.Time != 0 && !_isInUrgentRange;
        if (isInherited && !hasRecovered && reading.Value >= 0)
        {
            return true;
        }

        var isRecent = reading.Time - _last.Time <= Math.Max(UnixTime.Minute, 3 * reading.UsualInterval);
        if (reading.Value < 0 || !isRecent)
        {
            return false;
        }

        if (_hasCollapsed || (_isInUrgentRange && _lowReadings >= FewestLowReadings))
        {
            return true;
        }

        if (reading.UsualInterval >= SlowSensorInterval && FellBetweenReadings(reading))
        {
            return true;
        }

        // A fast fall has few readings, so it is known by its even steps. Zero is no step: it also means "no pulse".
        var isStep = reading.Value > 0 && IsSteepDrop(reading.Value);
        var drops = isStep ? _steepDrops + 1 : _steepDrops;
        var isEven = _last.Value - reading.Value <= 2 * _lastDrop;
        return drops >= FewestSteepDrops && isEven && (isStep || _isInUrgentRange);
    }

    /// <summary>The last reading of a fall, if none has followed. Many sensors send nothing without a pulse.</summary>
    public readonly SensorReading? EndedInSilence(long now)
    {
        var hasFallen = _hasCollapsed || (_isNearBottom && _lowReadings >= FewestLowReadings);
        var isSilent = now - _last.Time >= Math.Max(ShortestSilence, 3 * _last.UsualInterval);
        return hasFallen && isSilent ? _last : null;
    }

    /// <summary>A slow sensor may catch a whole fall in one reading.</summary>
    private readonly bool FellBetweenReadings(in SensorReading reading)
    {
        if (_steepDrops > 0 && _lowReadings > 0)
        {
            return true;
        }

        // A sensor that has come off gives 0 or close to it.
        var isMeasured = reading.Value >= reading.Sensor.Minimum / 2;
        var longestDrop = FastestFallPerSecond * reading.UsualInterval / UnixTime.Second;
        return isMeasured && !reading.AfterGap && _last.Value - reading.Value <= longestDrop;
    }

    private readonly bool IsSteepDrop(double value) => value <= _last.Value * (1 - SteepDropShare);
}
