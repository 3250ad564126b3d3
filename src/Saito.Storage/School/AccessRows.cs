using System.ComponentModel.DataAnnotations.Schema;

namespace Saito.Storage.School;

[Table("Accounts")]
public sealed record Account : SchoolRow
{
    public required string UserName { get; init; }

    public required string PasswordHash { get; init; }

    public bool IsAdmin { get; init; }

    public bool IsDisabled { get; init; }

    /// <summary>A sign-in is valid while it carries this number, so changing it signs the account out everywhere.</summary>
    public long Stamp { get; init; } = NextId();
}

public enum TokenScope
{
    /// <summary>Metrics and counts, with no health data.</summary>
    Monitor = 0,

    /// <summary>Also every reading.</summary>
    Read = 1,

    Admin = 2,
}

[Table("ApiTokens")]
public sealed record ApiToken : SchoolRow
{
    public required string Name { get; init; }

    public required string TokenHash { get; init; }

    public required TokenScope Scope { get; init; }

    /// <summary>The token works while this account is an enabled admin.</summary>
    public required long IssuedBy { get; init; }
}

[Table("AuditLog")]
public sealed record AuditEntry : SchoolRow
{
    public required long Time { get; init; }

    public required string Who { get; init; }

    public required string What { get; init; }

    /// <summary>0 if it concerns no one student.</summary>
    public long StudentId { get; init; }
}
