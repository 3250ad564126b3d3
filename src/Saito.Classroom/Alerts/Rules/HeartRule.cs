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
    private readonly LimitCheck _high;
    private readonly LimitCheck _low;
    private Baseline _baseline;
    private Streak _jump;
    private long _last;

    public HeartRule(RuleContext context)
    {
        (_context, _fast) = (context, context.NewEpisode(AlertKind.Tachycardia));
        (_high, _low) = (new LimitCheck(_fast, High), new LimitCheck(context.NewEpisode(AlertKind.LowHeartRate), Low));
    }

    public override void Add(in SensorReading reading)
    {
        var (limits, (sensor, time, rate, _)) = (_context.Limits, reading);
        if (time - _last > BaselineLife && !_fast.IsOpen)
        {
            _baseline = default;
        }

        _last = time;
        var jump = _baseline.IsKnown
            ? Math.Max(LowestJump, _baseline.Level * limits.HeartRateJumpFactor)
            : double.PositiveInfinity;
        if (_jump.Lasts(reading, rate >= jump, High.UrgentSeconds) && _fast.ShouldRaise(Severity.Urgent, time))
        {
            _fast.Raise(
                Severity.Urgent,
                sensor.Channel,
                _jump.Since,
                time,
                rate,
                Math.Round(jump),
                $"Heart rate jumped from about {_baseline.Level:0} to {rate:0} beats/min."
            );
        }

        if (rate < jump)
        {
            _baseline.Add(time, rate);
        }

        _high.Watch(reading, limits.HeartRateHigh, limits.HeartRateUrgent, rate < jump - High.Margin);
        _low.Watch(reading, limits.HeartRateLow, limits.HeartRateLow - 10);
    }
}
