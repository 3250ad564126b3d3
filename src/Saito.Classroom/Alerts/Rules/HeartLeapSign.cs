using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>
/// Notices a leap in heart rate that is no alert by itself, but makes shaking of the wrist urgent sooner.
/// </summary>
internal struct HeartLeapSign
{
    private const double LeapFactor = 1.4;
    private const double LowestLeap = 100;
    private const long ShortestLeap = 3 * UnixTime.Second;
    private const long BaselineLife = 5 * UnixTime.Minute;

    private Baseline _baseline;
    private long _leapingSince;
    private long _lastTime;

    public void Add(in SensorReading reading, RuleContext context)
    {
        if (reading.Time - _lastTime > BaselineLife)
        {
            this = default;
        }

        _lastTime = reading.Time;
        var isLeaping = _baseline.HasSettled && reading.Value >= Math.Max(LowestLeap, LeapFactor * _baseline.Level);
        if (!isLeaping)
        {
            _leapingSince = 0;
        }
        else if (_leapingSince == 0)
        {
            _leapingSince = reading.Time;
        }

        var hasLasted = isLeaping && reading.Time - _leapingSince >= ShortestLeap;
        if (hasLasted && context.IsFresh(reading.Time))
        {
            context.Movement.NoteHeartLeap(context.Now);
        }

        // Once a leap is noted the baseline follows it, so that a rate which stays high in exercise stops counting.
        if (!isLeaping || hasLasted)
        {
            _baseline.Add(reading.Time, reading.Value);
        }
    }
}
