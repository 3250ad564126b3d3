using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>A heart rate that is too high, too low, or suddenly far above the wearer's own recent rate.</summary>
internal sealed class HeartRule : Rule
{
    // A sensor that is finding the pulse can double its figure, but not to this.
    private const double LowestJump = 100;
    private const long BaselineLife = 5 * UnixTime.Minute;
    private static readonly LimitPolicy High = new(
        IsUpper: true,
        WarningSeconds: 15,
        UrgentSeconds: 5,
        Margin: 10,
        CalmSeconds: 15
    );
    private static readonly LimitPolicy Low = new(
        IsUpper: false,
        WarningSeconds: 15,
        UrgentSeconds: 10,
        Margin: 5,
        CalmSeconds: 15
    );

    private readonly RuleContext _context;
    private readonly Episode _fast;
    private readonly Episode _slow;
    private readonly LimitCheck _high;
    private readonly LimitCheck _low;
    private PulseFilter _filter;
    private FallDetector _fall;
    private Baseline _baseline;
    private Streak _jump;
    private long _lastTime;

    public HeartRule(RuleContext context)
    {
        _context = context;
        _fast = context.NewEpisode(AlertKind.Tachycardia);
        _slow = context.NewEpisode(AlertKind.LowHeartRate);
        _high = new LimitCheck(_fast, High);
        _low = new LimitCheck(_slow, Low);
    }

    public override bool IsCollapse(in SensorReading reading) => _fall.Continues(reading, _slow.IsInherited);

    public override bool HasReachedCode(in SensorReading reading) =>
        _filter.Continues(reading, _context.Limits.HeartRateHigh, _fast.IsInherited);

    public override void Tick(long now) => _low.CheckSilence(_fall, now);

    public override void Add(in SensorReading reading)
    {
        var rate = _filter.Correct(reading, _context.Limits.HeartRateHigh);
        Judge(reading with { Value = rate });
    }

    private void Judge(in SensorReading reading)
    {
        var limits = _context.Limits;
        var jumpLimit = CheckForJump(reading);
        var isBelowJump = reading.Value < jumpLimit - High.Margin;
        _high.Watch(reading, limits.HeartRateHigh, limits.HeartRateUrgent, isBelowJump);

        var urgentlyLow = limits.HeartRateLow - 10;
        _low.Watch(reading, limits.HeartRateLow, urgentlyLow);
        _fall.Add(reading, limits.HeartRateLow, urgentlyLow);
    }

    /// <summary>Raises a sudden jump, and returns the rate that counts as one.</summary>
    private double CheckForJump(in SensorReading reading)
    {
        var time = reading.Time;
        var rate = reading.Value;
        if (time - _lastTime > BaselineLife && !_fast.IsOpen)
        {
            _baseline = default;
        }

        _lastTime = time;
        var limit = _baseline.HasSettled
            ? Math.Max(LowestJump, _baseline.Level * _context.Limits.HeartRateJumpFactor)
            : double.PositiveInfinity;
        if (_jump.Lasts(reading, rate >= limit, High.UrgentSeconds) && _fast.ShouldRaise(Severity.Urgent, time))
        {
            _fast.Raise(
                Severity.Urgent,
                reading.Sensor.Channel,
                _jump.Since,
                time,
                rate,
                Math.Round(limit),
                $"Heart rate jumped from about {_baseline.Level:0} to {rate:0} beats/min."
            );
        }

        // Neither a jump nor a collapse is the wearer's usual rate.
        if (rate < limit && rate >= reading.Sensor.Minimum)
        {
            _baseline.Add(time, rate);
        }

        return limit;
    }
}
