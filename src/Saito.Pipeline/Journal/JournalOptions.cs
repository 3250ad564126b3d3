namespace Saito.Pipeline.Journal;

public sealed record JournalOptions
{
    public required string Folder { get; init; }

    /// <summary>With this much not yet in the database, the journal takes no more until some of it is.</summary>
    public long CapBytes { get; init; } = 4L << 30;

    /// <summary>The room beyond the cap that only priority senders may use.</summary>
    public long PriorityBytes => Math.Max(CapBytes / 4, 2 << 20);

    /// <summary>The size at which a new segment file begins.</summary>
    public long SegmentSizeBytes { get; init; } = 16 << 20;

    /// <summary>The free space that the journal leaves on its volume. The database needs it to catch up.</summary>
    public long ReserveBytes { get; init; } = 512 << 20;
}
