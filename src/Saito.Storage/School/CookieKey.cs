namespace Saito.Storage.School;

/// <summary>A key of the sign-in cookies, as ASP.NET Core writes it.</summary>
public sealed record CookieKey : SchoolRow
{
    public required string KeyXml { get; init; }
}
