namespace Saito.Storage.School;

/// <summary>
/// A step as it was taught, until the next one began. It is a copy, so editing the plan changes no past lesson.
/// </summary>
public sealed record LessonPhase : SchoolRow
{
    public required long LessonId { get; init; }

    public required long FromTime { get; init; }

    public required int Step { get; init; }

    public required string Name { get; init; }

    public required PhaseKind Kind { get; init; }

    public required int Minutes { get; init; }

    public string? Video { get; init; }
}
