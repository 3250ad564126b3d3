using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>Up to a minute of one axis at 16 Hz, in thousandths of a g. Each slot is the mean of the samples that fell in it.</summary>
internal sealed class WristAxis
{
    public const int Hertz = 16;
    public const long SlotTime = UnixTime.Second / Hertz;
    public const int Slots = 1024;

    // It grows only for an axis that runs ahead of the others, as most bands send all three together.
    private short[] _ring = new short[2 * WristWindow.Slots];
    private double _sum;
    private int _count;
    private long _written = -1;

    /// <summary>The slot that is being filled. All before it are done.</summary>
    public long Open { get; private set; }

    /// <summary>Past its newest slot, an axis seems still.</summary>
    public short this[long slot] => _ring[Math.Min(slot, _written) & (_ring.Length - 1)];

    /// <summary>True if the sample completed a slot. Those from <paramref name="needed"/> on have yet to be judged.</summary>
    public bool Add(long slot, double value, long needed)
    {
        var completes = slot > Open && _count > 0;
        if (completes)
        {
            if (Open - needed >= _ring.Length && _ring.Length < Slots)
            {
                // Repeated end to end, each slot is also where the longer ring has it.
                _ring = [.. Enumerable.Repeat(_ring, Slots / _ring.Length).SelectMany(ring => ring)];
            }

            Close();
        }

        Open = Math.Max(Open, slot);
        _sum += value;
        _count++;
        return completes;
    }

    // Empty slots get a straight line, so that neither jitter nor a gap looks like a jerk.
    private void Close()
    {
        var mean = 1000 * _sum / _count;
        var slope = _written < 0 || Open == _written + 1 ? 0 : (mean - this[_written]) / (Open - _written);
        for (var slot = Math.Max(_written + 1, Open - Slots + 1); slot <= Open; slot++)
        {
            _ring[slot & (_ring.Length - 1)] = (short)(mean - (slope * (Open - slot)));
        }

        (_written, _sum, _count) = (Open, 0, 0);
    }
}
