namespace Saito.Classroom.Alerts.Rules.Movement;

/// <summary>A spell of steady shaking that is over.</summary>
/// <param name="From">When it began, in <c>UnixTime</c>.</param>
/// <param name="To">When it last shook.</param>
/// <param name="SteadySeconds">How much of it was steady shaking.</param>
/// <param name="Strength">In g RMS.</param>
/// <param name="RaisedAlert">Whether it was taken for a seizure.</param>
public sealed record ShakingBout(
    long From,
    long To,
    int SteadySeconds,
    double Hertz,
    double Strength,
    bool RaisedAlert
);
