namespace Saito.Classroom.Alerts.Rules;

/// <summary>Too little oxygen in the blood.</summary>
internal sealed class OxygenRule(RuleContext context) : Rule
{
    private static readonly LimitPolicy Low = new(
        IsUpper: false,
        WarningSeconds: 15,
        UrgentSeconds: 10,
        Margin: 2,
        CalmSeconds: 15
    );

    private readonly LimitCheck _low = new(context.NewEpisode(AlertKind.LowOxygen), Low);
    private FallDetector _fall;

    public override bool IsCollapse(in SensorReading reading) =>
        _fall.Continues(reading, context.HasInherited(AlertKind.LowOxygen));

    public override void Tick(long now) => _low.CheckSilence(_fall, now);

    public override void Add(in SensorReading reading)
    {
        var warning = context.Limits.OxygenLow;
        var urgent = warning - 4;
        _low.Watch(reading, warning, urgent);
        _fall.Add(reading, warning, urgent);
    }
}
