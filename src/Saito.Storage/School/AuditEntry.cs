namespace Saito.Storage.School;

public sealed record AuditEntry : SchoolRow
{
    public required long Time { get; init; }

    public required string Who { get; init; }

    public required string What { get; init; }

    /// <summary>0 if it concerns no one student.</summary>
    public long StudentId { get; init; }
}
