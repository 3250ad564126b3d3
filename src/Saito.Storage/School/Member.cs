namespace Saito.Storage.School;

/// <summary>A student, aide or teacher of a class. The order of the ids is the order of the tiles.</summary>
public sealed record Member : SchoolRow
{
    public required long ClassId { get; init; }

    public required long MemberId { get; init; }
}
