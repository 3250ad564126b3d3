using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>
/// How long a condition has held. The evidence adds up across short gaps in the signal, and across readings that
/// disagree for as long as those are no more than half. A stray reading neither makes a streak nor breaks one.
/// </summary>
internal struct Streak
{
    private const long LongestBridgedGap = UnixTime.Minute;

    // Sensors often give a wrong value just as they lose or regain contact, so two around a break prove nothing.
    private const int FewestReadingsAcrossBreak = 3;

    // One reading in three adds up, and one in four does not.
    private const double LeastShareIfUrgent = 0.3;

    // Shorter than the calm that ends any urgent alert, so that no evidence outlives its episode.
    private const long LongestLullIfUrgent = 10 * UnixTime.Second;

    private long _lastTime;
    private long _lastHitTime;
    private long _firstMissTime;
    private long _evidence;
    private long _hits;
    private long _misses;
    private int _missesInARow;
    private bool _hasBreak;

    /// <summary>Whether a danger is at stake, whose evidence also adds up while most readings disagree.</summary>
    public bool IsUrgent { get; init; }

    public long Since { get; private set; }

    /// <summary>Takes a reading, and says whether the condition holds now and has held for so many seconds.</summary>
    public bool Lasts(in SensorReading reading, bool holds, int seconds)
    {
        if (_hits == 0 && !holds)
        {
            return false;
        }

        NoteGap(reading);
        var needed = seconds * UnixTime.Second;
        if (!holds)
        {
            AddMiss(reading.Time, needed);
            return false;
        }

        AddHit(reading);
        var hasEnoughReadings = !_hasBreak || _hits >= FewestReadingsAcrossBreak;
        return needed == 0 || (_evidence >= needed && hasEnoughReadings);
    }

    private void NoteGap(in SensorReading reading)
    {
        var elapsed = reading.Time - _lastTime;
        var isGap = elapsed > 3 * reading.UsualInterval;
        if (elapsed < 0 || (isGap && elapsed > LongestBridgedGap))
        {
            Reset();
        }
        else if (isGap)
        {
            _hasBreak = true;
        }

        _lastTime = reading.Time;
    }

    private void AddHit(in SensorReading reading)
    {
        if (_hits == 0)
        {
            Since = reading.Time;
        }
        else
        {
            _evidence += _missesInARow <= 1 ? reading.Time - _lastHitTime : reading.UsualInterval;
        }

        _hits++;
        _missesInARow = 0;
        _lastHitTime = reading.Time;
    }

    private void AddMiss(long time, long needed)
    {
        if (_missesInARow == 0)
        {
            _firstMissTime = time;
        }

        _missesInARow++;
        _misses++;
        _hasBreak = true;
        var leastShare = IsUrgent ? LeastShareIfUrgent : 0.5;
        var longestLull = IsUrgent && needed > 0 ? Math.Max(needed, LongestLullIfUrgent) : needed;
        if (_hits < leastShare * (_hits + _misses) || time - _firstMissTime >= longestLull)
        {
            Reset();
        }
    }

    private void Reset() => this = new Streak { IsUrgent = IsUrgent };
}
