namespace Saito.Classroom.Alerts.Rules;

/// <summary>The median of the last three intervals between events, so that one outage does not stretch it.</summary>
internal struct TypicalInterval
{
    private long _oldest;
    private long _middle;
    private long _newest;

    /// <summary>0 until an interval is known.</summary>
    public readonly long Value
    {
        get
        {
            var shorter = Math.Min(_oldest, _middle);
            var longer = Math.Max(_oldest, _middle);
            return Math.Clamp(_newest, shorter, longer);
        }
    }

    public void Add(long interval)
    {
        // The first interval counts twice, which makes it the median.
        var isFirst = _newest == 0;
        _oldest = _middle;
        _middle = isFirst ? interval : _newest;
        _newest = interval;
    }
}
