namespace Saito.Storage.School;

/// <summary>A server that is running on this database. Each start has a new id.</summary>
public sealed record ServerRow : SchoolRow
{
    /// <summary>Rises about once a second.</summary>
    public required long Beat { get; init; }
}
