namespace Saito.Classroom.Alerts.Rules;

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

    public override void Add(in SensorReading reading) =>
        _low.Watch(reading, context.Limits.OxygenLow, context.Limits.OxygenLow - 4);
}
