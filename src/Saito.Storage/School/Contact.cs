namespace Saito.Storage.School;

public sealed record Contact : SchoolRow
{
    public long PersonId { get; init; }

    public string Name { get; init; } = "";

    public string Email { get; init; } = "";

    public string Phone { get; init; } = "";

    /// <summary>Whether this contact gets the arrival mail.</summary>
    public bool Notify { get; init; }
}
