namespace Saito.Storage.School;

public sealed record ApiToken : SchoolRow
{
    public required string Name { get; init; }

    public required string TokenHash { get; init; }

    public required TokenScope Scope { get; init; }

    /// <summary>The token works while this account is an enabled admin.</summary>
    public required long IssuedBy { get; init; }
}
