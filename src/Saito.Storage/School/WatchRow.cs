namespace Saito.Storage.School;

/// <summary>Says that a server gets the readings of a running lesson.</summary>
public sealed record WatchRow : SchoolRow
{
    public required long ServerId { get; init; }

    public required long LessonId { get; init; }
}
