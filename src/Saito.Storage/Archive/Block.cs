namespace Saito.Storage.Archive;

/// <summary>
/// Consecutive rows of one series in a part, which can be read on their own. No sample is in two blocks.
/// </summary>
public sealed record Block
{
    public int DeviceId { get; init; }

    public int ChannelId { get; init; }

    public required bool Frames { get; init; }

    public required long FirstTime { get; init; }

    public required long LastTime { get; init; }

    public required int Samples { get; init; }

    public required string Part { get; init; }

    public required long StartByte { get; init; }

    public required int Bytes { get; init; }

    public SeriesKey Series => new(DeviceId, ChannelId);

    public TimeRange Range => new(FirstTime, LastTime + 1);
}
