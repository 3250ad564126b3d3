using System.ComponentModel.DataAnnotations.Schema;

namespace Saito.Storage.School;

/// <summary>A student or an aide.</summary>
[Table("People")]
public sealed record Person : SchoolRow
{
    public required string Name { get; init; }

    public bool IsAide { get; init; }

    /// <summary>As <see cref="DateOnly.DayNumber"/>, like every day in these tables.</summary>
    public int? BornDay { get; init; }

    /// <summary>The id that a badge or fingertip reader sends for this person.</summary>
    public string Badge { get; init; } = "";

    public string Notes { get; init; } = "";

    /// <summary>The student's own alert limits, as JSON.</summary>
    public string? Limits { get; init; }
}

[Table("Contacts")]
public sealed record Contact : SchoolRow
{
    public long PersonId { get; init; }

    public string Name { get; init; } = "";

    public string Email { get; init; } = "";

    public string Phone { get; init; } = "";

    /// <summary>Whether this contact gets the arrival mail.</summary>
    public bool Notify { get; init; }
}

[Table("Classes")]
public sealed record SchoolClass : SchoolRow
{
    public required string Name { get; init; }

    /// <summary>How long after the start a student who has not checked in is reported.</summary>
    public int GraceMinutes { get; init; } = 15;
}

/// <summary>A student, aide or teacher of a class. The order of the ids is the order of the tiles.</summary>
[Table("Members")]
public sealed record Member : SchoolRow
{
    public required long ClassId { get; init; }

    public required long MemberId { get; init; }
}

/// <summary>A weekly time of a class, in minutes from midnight on the school's clocks.</summary>
[Table("Slots")]
public sealed record Slot : SchoolRow
{
    public required long ClassId { get; init; }

    public required DayOfWeek DayOfWeek { get; init; }

    public required int StartMinute { get; init; }

    public required int EndMinute { get; init; }
}

[Table("Holidays")]
public sealed record Holiday : SchoolRow
{
    public required string Name { get; init; }

    public required int FirstDay { get; init; }

    public required int LastDay { get; init; }
}
