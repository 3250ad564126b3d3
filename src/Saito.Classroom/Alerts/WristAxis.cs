using Saito.Storage;

namespace Saito.Classroom.Alerts;

/// <summary>The last minute of one axis at 16 Hz, in thousandths of a g. Each slot is the mean of the samples that fell in it.</summary>
internal sealed class WristAxis
{
    public const int Hertz = 16;
    public const long SlotTime = UnixTime.Second / Hertz;
    public const int Slots = 1024;

    private readonly short[] _ring = new short[Slots];
    private double _sum;
    private int _count;
    private long _written = -1;

    /// <summary>The slot that is being filled. All before it are done.</summary>
    public long Open { get; private set; }

    /// <summary>Past its newest slot, an axis seems still.</summary>
    public short this[long slot] => _ring[Math.Min(slot, _written) & (Slots - 1)];

    /// <summary>True if the sample completed a slot.</summary>
    public bool Add(long slot, double value)
    {
        var completes = slot > Open && _count > 0;
        if (completes)
        {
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
            _ring[slot & (Slots - 1)] = (short)(mean - (slope * (Open - slot)));
        }

        (_written, _sum, _count) = (Open, 0, 0);
    }
}
