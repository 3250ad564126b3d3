using Saito.Storage;

namespace Saito.Pipeline.Clocks;

/// <summary>The corrections that a device's clock has needed, which date its backlog and what it sends again.</summary>
internal sealed class ClockHistory
{
    private const int KeptCorrections = 8;

    // A device that has been silent for this long may have had its clock set since.
    private const long Lifetime = 6 * 60 * UnixTime.Minute;

    // Newest first. It is replaced whole, never changed.
    private ClockCorrection[] _earlier = [];

    public ClockCorrection Current { get; private set; } = new();

    /// <summary>Whether the clock has always been right.</summary>
    public bool IsEmpty => Current.ChangesNothing && _earlier.Length == 0;

    /// <summary>Newest first.</summary>
    public ClockCorrection[] All => [Current, .. _earlier];

    public void Restore(ClockCorrection[] all)
    {
        Current = all[0];
        _earlier = all[1..];
    }

    public void Add(ClockCorrection correction) => Restore([correction, .. All.Take(KeptCorrections - 1)]);

    /// <summary>The correction for a message that is not live, or null if its times are best kept as sent.</summary>
    public ClockCorrection? ForLate(in SentTimes sent, long receivedAt)
    {
        if (IsEmpty)
        {
            return Current;
        }

        var couldBeCurrent = Current.IsPossible(sent, receivedAt);
        var isRecent = receivedAt - Current.LastLive < Lifetime;
        if (couldBeCurrent && sent.Newest >= Current.From && (isRecent || sent.Newest <= Current.To))
        {
            return Current;
        }

        foreach (var correction in _earlier)
        {
            if (sent.Newest >= correction.From && sent.Newest <= correction.To)
            {
                return correction;
            }
        }

        return couldBeCurrent && isRecent ? Current : null;
    }

    /// <summary>Whether a message is the next one of the current clock, though it came late.</summary>
    public bool Continues(in SentTimes sent, long receivedAt) =>
        Current.LastLive != 0
        && sent.Newest > Current.To
        && Current.Apply(sent.Oldest) - Current.Apply(Current.To) <= StreamPace.LongestBatch
        && Current.IsPossible(sent, receivedAt);
}
