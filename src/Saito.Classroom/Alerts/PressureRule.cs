namespace Saito.Classroom.Alerts;

/// <summary>A cuff measures seldom, so one reading is enough. Its two pressures share one episode.</summary>
internal sealed class PressureRule : Rule
{
    private static readonly BoundShape High = new(IsUpper: true, WarningSeconds: 0, UrgentSeconds: 0, Margin: 3, CalmSeconds: 0);
    private static readonly BoundShape Low = High with { IsUpper = false };

    private readonly Subject _subject;
    private readonly Episode _episode;
    private readonly (Bound High, Bound Low, bool Calm, long Time)[] _parts;

    public PressureRule(Subject subject)
    {
        (_subject, _episode) = (subject, subject.NewEpisode(AlertKind.BloodPressure));
        _parts = [.. Enumerable.Range(0, 2).Select(_ => (new Bound(_episode, High), new Bound(_episode, Low), true, 0L))];
    }

    public override void Add(in Step step)
    {
        var limits = _subject.Limits;
        var (low, high, urgent) = step.Sensor.Part == 0 ? (limits.SystolicLow, limits.SystolicHigh, 180) : (limits.DiastolicLow, limits.DiastolicHigh, 120);
        ref var part = ref _parts[step.Sensor.Part];
        var other = _parts[1 - step.Sensor.Part];
        var interval = step.Time - part.Time;
        (part.Calm, part.Time) = (part.High.Check(step, high, Math.Max(urgent, high + 20)) & part.Low.Check(step, low, low - 15), step.Time);

        // The episode must not end between the two halves of one measurement.
        var complete = other.Time == 0 || step.Time - other.Time < interval / 2;
        _episode.Settle(step.Time, part.Calm && other.Calm && complete, High.CalmSeconds);
    }
}
