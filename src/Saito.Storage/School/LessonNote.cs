namespace Saito.Storage.School;

public sealed record LessonNote : SchoolRow
{
    public required long LessonId { get; init; }

    public required long Time { get; init; }

    public required string Author { get; init; }

    public required string Note { get; init; }
}
