using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>A cuff measures seldom, so one reading is enough. Its two pressures share an episode.</summary>
internal sealed class PressureRule(RuleContext context) : Rule
{
    private static readonly LimitPolicy High = new(
        IsUpper: true,
        WarningSeconds: 0,
        UrgentSeconds: 0,
        Margin: 3,
        CalmSeconds: 0
    );

    private readonly Side _high = new(context.NewEpisode(AlertKind.BloodPressure), High);
    private readonly Side _low = new(context.NewEpisode(AlertKind.BloodPressure), High with { IsUpper = false });
    private readonly long[] _times = new long[2];

    public override void Add(in SensorReading reading)
    {
        var limits = context.Limits;
        var part = reading.Sensor.Part;
        var isSystolic = part == 0;
        var low = isSystolic ? limits.SystolicLow : limits.DiastolicLow;
        var high = isSystolic ? limits.SystolicHigh : limits.DiastolicHigh;
        var urgent = isSystolic ? 180 : 120;

        // An episode must not end between the two halves of one measurement.
        var otherHalfTime = _times[1 - part];
        var sincePrevious = reading.Time - _times[part];
        var isComplete = otherHalfTime == 0 || reading.Time - otherHalfTime < sincePrevious / 2;
        _times[part] = reading.Time;
        _high.Watch(reading, high, Math.Max(urgent, high + 20), isComplete);
        _low.Watch(reading, low, low - 15, isComplete);
    }

    /// <summary>High or low pressure: one episode, and a check for each of the two pressures.</summary>
    private sealed class Side(Episode episode, LimitPolicy policy)
    {
        private readonly LimitCheck[] _checks = [new(episode, policy), new(episode, policy)];
        private readonly bool[] _isCalm = [true, true];
        private long _earliestEnd;

        public void Watch(in SensorReading reading, double warning, double urgent, bool isComplete)
        {
            var part = reading.Sensor.Part;
            _isCalm[part] = _checks[part].Check(reading, warning, urgent);

            // A sensor that reports every beat would otherwise begin an episode with each stray value.
            if (!_isCalm[part])
            {
                _earliestEnd = reading.Time + (10 * UnixTime.Second);
            }

            var isOver = _isCalm[0] && _isCalm[1] && isComplete && reading.Time >= _earliestEnd;
            episode.EndAfterCalm(reading.Time, isOver, policy.CalmSeconds);
        }
    }
}
