namespace Saito.Classroom.Alerts;

internal sealed class OxygenRule(Subject subject) : Rule
{
    private static readonly BoundShape Low = new(
        IsUpper: false,
        WarningSeconds: 15,
        UrgentSeconds: 10,
        Margin: 2,
        CalmSeconds: 15
    );

    private readonly Bound _low = new(subject.NewEpisode(AlertKind.LowOxygen), Low);

    public override void Add(in Step step) => _low.Watch(step, subject.Limits.OxygenLow, subject.Limits.OxygenLow - 4);
}
