namespace Saito.Classroom.Alerts.Rules;

/// <summary>Watches a channel against a <see cref="LimitPolicy"/>. An upper limit is passed on reaching it, and a lower one on going under it.</summary>
internal sealed class LimitCheck(Episode episode, LimitPolicy shape)
{
    private Streak _warning;
    private Streak _urgent;

    /// <summary>Raises what is due, and says whether the reading is well inside both limits.</summary>
    public bool Check(in SensorReading reading, double warning, double urgent)
    {
        if (_urgent.Lasts(reading, IsPast(reading.Value, urgent), shape.UrgentSeconds))
        {
            Raise(reading, Severity.Urgent, _urgent.Since, urgent);
        }

        if (_warning.Lasts(reading, IsPast(reading.Value, warning), shape.WarningSeconds))
        {
            Raise(reading, Severity.Warning, _warning.Since, warning);
        }

        var strained = reading.Value + (shape.IsUpper ? shape.Margin : -shape.Margin);
        return !IsPast(strained, warning) && !IsPast(strained, urgent);
    }

    /// <summary>Also ends the episode, unless something else holds it open.</summary>
    public void Watch(in SensorReading reading, double warning, double urgent, bool otherwiseCalm = true) =>
        episode.EndAfterCalm(
            reading.Time,
            Check(reading, warning, urgent) && otherwiseCalm && !reading.AfterGap,
            shape.CalmSeconds
        );

    private bool IsPast(double value, double limit) => shape.IsUpper ? value >= limit : value < limit;

    private void Raise(in SensorReading reading, Severity severity, long since, double limit)
    {
        if (episode.ShouldRaise(severity, reading.Time))
        {
            episode.Raise(
                severity,
                reading.Sensor.Channel,
                since,
                reading.Time,
                reading.Value,
                limit,
                $"{reading.Sensor.Label} is {reading.Value:0.#} {reading.Sensor.Unit}, {(!shape.IsUpper ? "under" : reading.Value > limit ? "over" : "at")} the limit of {limit:0.#}."
            );
        }
    }
}
