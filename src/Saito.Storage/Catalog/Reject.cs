namespace Saito.Storage.Catalog;

/// <summary>Something that was set aside instead of stored.</summary>
public sealed record Reject
{
    /// <summary>The most UTF-16 characters that a text of a reject may have.</summary>
    public const int MaxTextLength = 1024;

    public required long Time { get; init; }

    public required string Device { get; init; }

    public required string Topic { get; init; }

    public required string Payload { get; init; }

    public required string Reason { get; init; }

    /// <summary>How many values this entry stands for.</summary>
    public int Readings { get; init; } = 1;

    /// <summary>
    /// Whether <see cref="Time"/> is the time of receipt. Only then is it the same in a replay, and can be used to
    /// recognise an entry that is already stored.
    /// </summary>
    public bool TimeIsReceipt { get; init; } = true;
}
