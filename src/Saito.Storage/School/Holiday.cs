namespace Saito.Storage.School;

public sealed record Holiday : SchoolRow
{
    public required string Name { get; init; }

    public required int FirstDay { get; init; }

    public required int LastDay { get; init; }
}
