namespace Saito.Classroom.Alerts.Rules;

internal sealed class OxygenRule(RuleContext context) : Rule
{
    private static readonly BoundShape Low = new(
        IsUpper: false,
        WarningSeconds: 15,
        UrgentSeconds: 10,
        Margin: 2,
        CalmSeconds: 15
    );

    private readonly Bound _low = new(context.NewEpisode(AlertKind.LowOxygen), Low);

    public override void Add(in Step step) => _low.Watch(step, context.Limits.OxygenLow, context.Limits.OxygenLow - 4);
}
