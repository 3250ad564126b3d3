namespace Saito.Classroom.Alerts.Rules.Movement;

/// <summary>Adds up one bout of steady shaking while it goes on.</summary>
/// <param name="from">When it began.</param>
/// <param name="secondsSoFar">How long it had been steady before that was noticed.</param>
internal sealed class BoutTracker(long from, int secondsSoFar)
{
    private int _windows;
    private double _hertzSum;
    private double _strengthSum;

    public long From => from;

    public long LastSteadyAt { get; private set; }

    public int SteadySeconds => secondsSoFar + _windows;

    /// <summary>Whether it would have raised an alert for a student of whom nothing is known.</summary>
    public bool WasAlarming { get; set; }

    public bool RaisedAlert { get; set; }

    public void AddSecond(long time, in WristWindow median)
    {
        LastSteadyAt = time;
        _windows++;
        _hertzSum += median.Hertz;
        _strengthSum += median.Strength;
    }

    public ShakingBout ToBout() =>
        new(from, LastSteadyAt, SteadySeconds, _hertzSum / _windows, _strengthSum / _windows, RaisedAlert);
}
