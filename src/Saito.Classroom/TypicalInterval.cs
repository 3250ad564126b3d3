namespace Saito.Classroom;

/// <summary>The median of the last three intervals between events, so that one outage does not stretch it.</summary>
internal struct TypicalInterval
{
    private long _previous;
    private long _beforePrevious;

    /// <summary>0 until an interval is known.</summary>
    public long Value { get; private set; }

    public void Add(long interval)
    {
        // The first interval counts twice, which makes it the median.
        if (_previous == 0)
        {
            _previous = interval;
        }

        Value = Math.Clamp(interval, Math.Min(_previous, _beforePrevious), Math.Max(_previous, _beforePrevious));
        _beforePrevious = _previous;
        _previous = interval;
    }
}
