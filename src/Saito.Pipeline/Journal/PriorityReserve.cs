namespace Saito.Pipeline.Journal;

/// <summary>
/// The room beyond the journal's cap, which only priority senders may use. Half of it goes to whoever comes first.
/// The other half is shared out, so that a priority sender that floods shuts out only itself.
/// </summary>
internal sealed class PriorityReserve(long sizeBytes)
{
    private readonly Lock _gate = new();
    private readonly Dictionary<object, long> _usedBytes = [];
    private Dictionary<object, long> _shareBytes = [];
    private long _totalUsedBytes;

    /// <summary>Whether anyone has said yet which senders have priority.</summary>
    public bool HasBeenSet { get; private set; }

    /// <param name="senders">A sender gets one share for each time that it is listed.</param>
    public void SetSenders(IReadOnlyCollection<object> senders)
    {
        var shares = senders
            .CountBy(sender => sender)
            .ToDictionary(count => count.Key, count => count.Value * (sizeBytes / 2) / senders.Count);
        lock (_gate)
        {
            _shareBytes = shares;
            HasBeenSet = true;
        }
    }

    public bool Includes(object sender)
    {
        lock (_gate)
        {
            return _shareBytes.ContainsKey(sender);
        }
    }

    public bool HasRoomFor(object sender)
    {
        lock (_gate)
        {
            return _shareBytes.TryGetValue(sender, out var share)
                && (_totalUsedBytes < sizeBytes / 2 || _usedBytes.GetValueOrDefault(sender) < share);
        }
    }

    public void Use(object sender, int bytes)
    {
        lock (_gate)
        {
            if (_shareBytes.ContainsKey(sender))
            {
                _usedBytes[sender] = _usedBytes.GetValueOrDefault(sender) + bytes;
                _totalUsedBytes += bytes;
            }
        }
    }

    /// <summary>Call it when the journal is under its cap.</summary>
    public void Refill()
    {
        if (Volatile.Read(ref _totalUsedBytes) == 0)
        {
            return;
        }

        lock (_gate)
        {
            _usedBytes.Clear();
            _totalUsedBytes = 0;
        }
    }
}
