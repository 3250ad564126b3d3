namespace Saito.Pipeline.Devices;

public enum SkipReason
{
    /// <summary>A status, discovery or command message.</summary>
    Chatter,

    /// <summary>A retained message that a broker replayed.</summary>
    Retained,

    /// <summary>A value that a hub repeated from its cache, or that a second gateway also heard.</summary>
    Repeat,

    /// <summary>A message about a Bluetooth device that nobody added.</summary>
    Stranger,
}

/// <summary>Counts what was left out on purpose, and so is neither a reading nor a reject.</summary>
public sealed class Skipped
{
    private readonly long[] _counts = new long[Enum.GetValues<SkipReason>().Length];

    public long this[SkipReason reason] => Volatile.Read(ref _counts[(int)reason]);

    internal void Add(SkipReason reason) => Interlocked.Increment(ref _counts[(int)reason]);
}
