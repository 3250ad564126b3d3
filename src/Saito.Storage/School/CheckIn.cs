namespace Saito.Storage.School;

/// <summary>One for each person and day.</summary>
public sealed record CheckIn : SchoolRow
{
    public required long PersonId { get; init; }

    public required int SchoolDay { get; init; }

    /// <summary>When it was made, or undone.</summary>
    public required long Time { get; init; }

    /// <summary>The teacher who tapped, or the reader.</summary>
    public required string Source { get; init; }

    public bool IsUndone { get; init; }
}
