namespace Saito.Classroom.Alerts.Rules.Movement;

/// <summary>The samples of one axis that fall in one sixteenth of a second.</summary>
internal struct SlotMean
{
    private double _valueSum;
    private long _offsetSum;
    private int _count;
    private double _firstValue;
    private double _lastValue;
    private long _firstOffset;
    private long _lastOffset;

    public readonly bool IsEmpty => _count == 0;

    /// <summary>
    /// The mean, moved along the samples' slope to the slot's middle. At a rate such as 50 Hz they lie now early and
    /// now late in their slots, which would otherwise look like a slow wobble of the arm.
    /// </summary>
    public readonly double Value
    {
        get
        {
            var mean = _valueSum / _count;
            var spread = _lastOffset - _firstOffset;
            if (spread < WristAxis.SlotTime / 4)
            {
                return mean;
            }

            var slope = (_lastValue - _firstValue) / spread;
            var meanOffset = (double)_offsetSum / _count;
            return mean + (slope * ((WristAxis.SlotTime / 2) - meanOffset));
        }
    }

    /// <summary>Adds a sample that was taken <paramref name="offset"/> after the slot began.</summary>
    public void Add(long offset, double value)
    {
        if (_count++ == 0)
        {
            _firstValue = value;
            _firstOffset = offset;
        }

        _lastValue = value;
        _lastOffset = offset;
        _valueSum += value;
        _offsetSum += offset;
    }
}
