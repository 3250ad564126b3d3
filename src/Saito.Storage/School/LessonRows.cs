using System.ComponentModel.DataAnnotations.Schema;

namespace Saito.Storage.School;

public enum PhaseKind
{
    Other = 0,
    Sitting = 1,
    Standing = 2,
    Movement = 3,
}

/// <summary>A step of a class's plan. The order of the ids is the order of the steps.</summary>
[Table("Phases")]
public sealed record Phase : SchoolRow
{
    public long ClassId { get; init; }

    public required string Name { get; init; }

    public required PhaseKind Kind { get; init; }

    public required int Minutes { get; init; }

    public string? Video { get; init; }
}

/// <summary>A row that holds for a span of time. While it lasts, its end is <see cref="UnixTime.End"/>.</summary>
public abstract record SpanRow : SchoolRow
{
    public required long ClassId { get; init; }

    public required long FromTime { get; init; }

    public long ToTime { get; init; } = UnixTime.End;

    public TimeRange Range => new(FromTime, ToTime);

    public bool IsOpen => ToTime == UnixTime.End;
}

[Table("Lessons")]
public sealed record Lesson : SpanRow;

/// <summary>A device's readings in this span are this student's.</summary>
[Table("Assignments")]
public sealed record Assignment : SpanRow
{
    public required string Device { get; init; }

    public required long StudentId { get; init; }
}

/// <summary>A step as it was taught, until the next one began. It is a copy, so editing the plan changes no past lesson.</summary>
[Table("LessonPhases")]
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

[Table("LessonNotes")]
public sealed record LessonNote : SchoolRow
{
    public required long LessonId { get; init; }

    public required long Time { get; init; }

    public required string Author { get; init; }

    public required string Note { get; init; }
}
