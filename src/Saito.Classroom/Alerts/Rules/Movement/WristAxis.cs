using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules.Movement;

/// <summary>
/// Up to a minute of one axis at 16 Hz, in thousandths of a g. Each slot is the mean of the samples that fell in it.
/// </summary>
internal sealed class WristAxis
{
    public const int Hertz = 16;
    public const long SlotTime = UnixTime.Second / Hertz;
    public const int MostSlots = 1024;

    /// <summary>What a slot holds if its samples were lost.</summary>
    public const short Lost = short.MinValue;

    private const int LongestBridgedGap = 2;

    // It grows only for a gap, or an axis that runs ahead of the others. Most bands send all three together.
    private short[] _ring = new short[4 * Hertz];
    private SlotMean _open;
    private bool _lastFollowedGap;

    /// <summary>The slot that is being filled.</summary>
    public long OpenSlot { get; private set; }

    /// <summary>The newest slot that can be read.</summary>
    public long LastClosedSlot { get; private set; } = -1;

    /// <summary>Past its newest slot, an axis seems still.</summary>
    public short this[long slot] => _ring[Math.Min(slot, LastClosedSlot) & (_ring.Length - 1)];

    /// <summary>True if the sample closed a slot. Those from <paramref name="firstUnread"/> on are kept.</summary>
    public bool Add(long slot, long offset, double value, long firstUnread)
    {
        var closesSlot = slot > OpenSlot && !_open.IsEmpty;
        if (closesSlot)
        {
            if (OpenSlot - firstUnread >= _ring.Length && _ring.Length < MostSlots)
            {
                Grow();
            }

            CloseSlot();
        }

        OpenSlot = Math.Max(OpenSlot, slot);
        _open.Add(offset, value);
        return closesSlot;
    }

    // Repeated end to end, each slot is also where the longer ring has it.
    private void Grow()
    {
        var longer = new short[MostSlots];
        for (var start = 0; start < MostSlots; start += _ring.Length)
        {
            _ring.CopyTo(longer, start);
        }

        _ring = longer;
    }

    private void CloseSlot()
    {
        var mean = Math.Clamp(1000 * _open.Value, -short.MaxValue, short.MaxValue);
        var emptySlots = OpenSlot - LastClosedSlot - 1;
        if (emptySlots > 0)
        {
            FillGap(emptySlots, mean);
        }

        _ring[OpenSlot & (_ring.Length - 1)] = (short)mean;
        _lastFollowedGap = emptySlots > LongestBridgedGap;
        LastClosedSlot = OpenSlot;
        _open = default;
    }

    // A short gap is jitter, and one gap after another is a slow sensor. Both get a straight line. Any other gap is
    // marked as lost, because a straight line there would look like a pause in the movement.
    private void FillGap(long emptySlots, double mean)
    {
        var isFirst = LastClosedSlot < 0;
        var isLost = emptySlots > LongestBridgedGap && !_lastFollowedGap && !isFirst;
        var slope = isFirst ? 0 : (mean - this[LastClosedSlot]) / (emptySlots + 1);
        for (var slot = OpenSlot - Math.Min(emptySlots, MostSlots); slot < OpenSlot; slot++)
        {
            _ring[slot & (_ring.Length - 1)] = isLost ? Lost : (short)(mean - (slope * (OpenSlot - slot)));
        }
    }
}
