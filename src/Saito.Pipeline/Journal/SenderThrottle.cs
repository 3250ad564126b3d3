using System.Collections.Concurrent;

namespace Saito.Pipeline.Journal;

/// <summary>
/// Limits how fast each sender may fill the second half of the journal. One device can send faster than any database stores,
/// and a full journal makes every device wait, and so every alert.
/// </summary>
internal sealed class SenderThrottle(SegmentSet segments, TimeProvider clock)
{
    // About 25,000 readings, or ten classes behind one gateway.
    private const long BytesPerSecond = 512 << 10;

    // For each sender, the timestamp at which all that it has appended is paid for.
    private readonly ConcurrentDictionary<object, long> _paidAt = new();

    /// <summary>A sender may be a second ahead, so that a burst waits for nothing.</summary>
    public bool MustWait(object sender) =>
        segments.IsHalfFull
        && _paidAt.TryGetValue(sender, out var paidAt)
        && paidAt - clock.GetTimestamp() > clock.TimestampFrequency;

    public void Charge(object sender, int bytes)
    {
        if (segments.IsHalfFull)
        {
            _paidAt.AddOrUpdate(
                sender,
                static (_, bill) => bill.Now + bill.Cost,
                static (_, paidAt, bill) => Math.Max(paidAt, bill.Now) + bill.Cost,
                (Now: clock.GetTimestamp(), Cost: bytes * clock.TimestampFrequency / BytesPerSecond)
            );
        }
    }
}
