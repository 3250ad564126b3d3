namespace Saito.Pipeline.Clocks;

/// <summary>The times that one message gives for one device, on the device's clock.</summary>
/// <param name="Oldest">The earliest of its timestamps.</param>
/// <param name="Newest">The latest of its timestamps.</param>
/// <param name="Length">How long the list of samples that starts at <paramref name="Newest"/> lasts, if any.</param>
internal readonly record struct SentTimes(long Oldest, long Newest, long Length)
{
    public static readonly SentTimes None = new(long.MaxValue, long.MinValue, 0);

    /// <summary>How far the message reaches back into times that its channel has had already, or 0.</summary>
    public long Overlap { get; init; }

    /// <summary>Whether the sender says that it has sent this message before.</summary>
    public bool IsResent { get; init; }

    public long End => Newest + Length;

    public SentTimes With(long time, long length)
    {
        var oldest = Math.Min(Oldest, time);
        return time >= Newest ? new SentTimes(oldest, time, length) : this with { Oldest = oldest };
    }
}
