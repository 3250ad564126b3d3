namespace Saito.Storage.Archive;

/// <summary>
/// One text file of the archive. <see cref="Name"/> is its path below the archive folder, without the ending.
/// </summary>
public sealed record Part
{
    public required string Name { get; init; }

    public required long DayStart { get; init; }

    public required bool Frames { get; init; }

    public required long Samples { get; init; }

    public required long FileBytes { get; init; }

    /// <summary>At most what its rows take in the archive table.</summary>
    public required long TableBytes { get; init; }

    public required long JobId { get; init; }

    /// <summary>Whether its file has been written again since it was archived, as erasure does.</summary>
    public bool Rewritten { get; init; }

    public TableState TableState { get; init; }

    public long TableStateAt { get; init; }
}
