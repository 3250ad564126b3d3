namespace Saito.Storage.School;

/// <summary>A weekly time of a class, in minutes from midnight on the school's clocks.</summary>
public sealed record Slot : SchoolRow
{
    public required long ClassId { get; init; }

    public required DayOfWeek DayOfWeek { get; init; }

    public required int StartMinute { get; init; }

    public required int EndMinute { get; init; }
}
