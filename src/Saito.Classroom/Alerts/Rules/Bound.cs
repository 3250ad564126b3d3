namespace Saito.Classroom.Alerts.Rules;

/// <summary>A limit in one direction with a warning level and an urgent one, each with its own delay.</summary>
/// <param name="Margin">How far inside the limit a reading must be to count towards the end of an episode.</param>
internal sealed record BoundShape(bool IsUpper, int WarningSeconds, int UrgentSeconds, double Margin, int CalmSeconds);

/// <summary>Watches a channel against a <see cref="BoundShape"/>. An upper limit is passed on reaching it, and a lower one on going under it.</summary>
internal sealed class Bound(Episode episode, BoundShape shape)
{
    private Streak _warning;
    private Streak _urgent;

    /// <summary>Raises what is due, and says whether the reading is well inside both limits.</summary>
    public bool Check(in Step step, double warning, double urgent)
    {
        if (_urgent.Lasts(step, IsPast(step.Value, urgent), shape.UrgentSeconds))
        {
            Raise(step, Severity.Urgent, _urgent.Since, urgent);
        }

        if (_warning.Lasts(step, IsPast(step.Value, warning), shape.WarningSeconds))
        {
            Raise(step, Severity.Warning, _warning.Since, warning);
        }

        var strained = step.Value + (shape.IsUpper ? shape.Margin : -shape.Margin);
        return !IsPast(strained, warning) && !IsPast(strained, urgent);
    }

    /// <summary>Also ends the episode, unless something else holds it open.</summary>
    public void Watch(in Step step, double warning, double urgent, bool otherwiseCalm = true) =>
        episode.Settle(step.Time, Check(step, warning, urgent) && otherwiseCalm && !step.AfterGap, shape.CalmSeconds);

    private bool IsPast(double value, double limit) => shape.IsUpper ? value >= limit : value < limit;

    private void Raise(in Step step, Severity severity, long since, double limit)
    {
        if (episode.Wants(severity, step.Time))
        {
            episode.Raise(
                severity,
                step.Sensor.Channel,
                since,
                step.Time,
                step.Value,
                limit,
                $"{step.Sensor.Label} is {step.Value:0.#} {step.Sensor.Unit}, {(!shape.IsUpper ? "under" : step.Value > limit ? "over" : "at")} the limit of {limit:0.#}."
            );
        }
    }
}
