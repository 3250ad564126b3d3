namespace Saito.Storage.School;

/// <summary>
/// Readings that were one person's. It is stored while they are being erased, so that a crash cannot leave them behind.
/// </summary>
public sealed record ErasureSpan : SchoolRow
{
    public required long PersonId { get; init; }

    public string Device { get; init; } = "";

    /// <summary>Null means every channel.</summary>
    public string? Channel { get; init; }

    public long FromTime { get; init; }

    public long ToTime { get; init; }

    public TimeRange Range => new(FromTime, ToTime);
}
