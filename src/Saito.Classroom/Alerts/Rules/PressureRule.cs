using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>A cuff measures seldom, so one reading is enough. Its two pressures share an episode in each direction.</summary>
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
        var (limits, part) = (context.Limits, reading.Sensor.Part);
        var (low, high, urgent) =
            part == 0
                ? (limits.SystolicLow, limits.SystolicHigh, 180)
                : (limits.DiastolicLow, limits.DiastolicHigh, 120);

        // An episode must not end between the two halves of one measurement.
        var isComplete = _times[1 - part] == 0 || reading.Time - _times[1 - part] < (reading.Time - _times[part]) / 2;
        _times[part] = reading.Time;
        _high.Watch(reading, high, Math.Max(urgent, high + 20), isComplete);
        _low.Watch(reading, low, low - 15, isComplete);
    }

    private sealed class Side(Episode episode, LimitPolicy shape)
    {
        private readonly (LimitCheck LimitCheck, bool IsCalm)[] _parts =
        [
            (new(episode, shape), true),
            (new(episode, shape), true),
        ];
        private long _calmFrom;

        public void Watch(in SensorReading reading, double warning, double urgent, bool isComplete)
        {
            ref var part = ref _parts[reading.Sensor.Part];
            part.IsCalm = part.LimitCheck.Check(reading, warning, urgent);

            // A sensor that reports every beat would otherwise begin an episode with each stray value.
            _calmFrom = part.IsCalm ? _calmFrom : reading.Time + (10 * UnixTime.Second);
            episode.EndAfterCalm(
                reading.Time,
                _parts[0].IsCalm && _parts[1].IsCalm && isComplete && reading.Time >= _calmFrom,
                shape.CalmSeconds
            );
        }
    }
}
