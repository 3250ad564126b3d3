namespace Saito.Classroom.Alerts.Rules;

/// <summary>The usual time between events: the median of the last three intervals, so that one outage does not stretch it.</summary>
internal struct Cadence
{
    private long _first;
    private long _second;
    private long _third;

    /// <summary>0 until an interval is known.</summary>
    public readonly long Period => Math.Max(Math.Min(_first, _second), Math.Min(Math.Max(_first, _second), _third));

    public void Add(long interval) =>
        (_first, _second, _third) = _third == 0 ? (0, interval, interval) : (_second, _third, interval);
}
