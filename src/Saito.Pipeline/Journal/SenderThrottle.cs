using System.Collections.Concurrent;

namespace Saito.Pipeline.Journal;

/// <summary>
/// Limits how fast each sender may fill the second half of the journal. One device can send faster than any database
/// stores, and a full journal would hold up every other device and its alerts.
/// </summary>
internal sealed class SenderThrottle(SegmentSet segments, TimeProvider clock)
{
    // About 25,000 readings, or ten classes behind one gateway.
    private const long BytesPerSecond = 512 << 10;
    private static readonly TimeSpan AllowedBurst = TimeSpan.FromSeconds(1);

    // For each sender, the timestamp by which it would have sent all its bytes so far at the allowed rate.
    private readonly ConcurrentDictionary<object, long> _dueAt = new();

    /// <summary>A sender may be a second ahead of the allowed rate, so that a short burst does not wait.</summary>
    public bool MustWait(object sender)
    {
        if (!segments.IsHalfFull || !_dueAt.TryGetValue(sender, out var dueAt))
        {
            return false;
        }

        return clock.GetElapsedTime(clock.GetTimestamp(), dueAt) > AllowedBurst;
    }

    public void CountBytes(object sender, int bytes)
    {
        if (segments.IsHalfFull)
        {
            var duration = bytes * clock.TimestampFrequency / BytesPerSecond;
            _dueAt.AddOrUpdate(
                sender,
                static (_, sent) => sent.At + sent.Duration,
                static (_, dueAt, sent) => Math.Max(dueAt, sent.At) + sent.Duration,
                (At: clock.GetTimestamp(), Duration: duration)
            );
        }
    }
}
