namespace Saito.Storage.School;

public sealed record SchoolClass : SchoolRow
{
    public required string Name { get; init; }

    /// <summary>How long after the start a student who has not checked in is reported.</summary>
    public int GraceMinutes { get; init; } = 15;
}
