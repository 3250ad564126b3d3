namespace Saito.Storage.School;

/// <summary>A device's readings in this span are this student's.</summary>
public sealed record Assignment : SpanRow
{
    public required string Device { get; init; }

    public required long StudentId { get; init; }

    /// <summary>The other class that ended this span by taking the device, or 0.</summary>
    public long TakenByClassId { get; init; }
}
