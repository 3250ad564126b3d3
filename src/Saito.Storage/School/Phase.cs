namespace Saito.Storage.School;

/// <summary>A step of a class's plan. The order of the ids is the order of the steps.</summary>
public sealed record Phase : SchoolRow
{
    public long ClassId { get; init; }

    public required string Name { get; init; }

    public required PhaseKind Kind { get; init; }

    public required int Minutes { get; init; }

    public string? Video { get; init; }
}
