using System.Globalization;
using System.Security.Claims;
using Microsoft.AspNetCore.Authentication.Cookies;
using Saito.Classroom;
using Saito.Classroom.Access;
using Saito.Storage.School;

namespace Saito.Server.Access;

/// <summary>What a sign-in carries.</summary>
internal static class Principals
{
    public const string Teacher = "Teacher";

    private const string AccountClaim = "account";
    private const string StampClaim = "stamp";
    private const string TokenClaim = "token";

    public static ClaimsPrincipal Of(Account account) =>
        Make(
            CookieAuthenticationDefaults.AuthenticationScheme,
            account.UserName,
            account.IsAdmin ? nameof(TokenScope.Admin) : Teacher,
            (AccountClaim, account.Id),
            (StampClaim, account.Stamp)
        );

    public static ClaimsPrincipal Of(ApiToken token) =>
        Make(BearerAuthentication.SchemeName, $"token {token.Name}", token.Scope.ToString(), (TokenClaim, token.Id));

    public static ClaimsPrincipal OfAdminToken() =>
        Make(BearerAuthentication.SchemeName, "admin.token", nameof(TokenScope.Admin));

    public static bool IsAdmin(this ClaimsPrincipal user) => user.IsInRole(nameof(TokenScope.Admin));

    public static Viewer AsViewer(this ClaimsPrincipal user) =>
        new(
            user.Identity?.Name ?? "",
            user.Number(AccountClaim) ?? 0,
            user.IsAdmin() || user.IsInRole(nameof(TokenScope.Read))
        );

    /// <summary>Asked on every request and before every update of a live stream, so that disabling an account acts at once.</summary>
    public static bool IsStillValid(this ClaimsPrincipal user, SchoolState school) =>
        user.Number(AccountClaim) is { } id
            ? school.Accounts.GetValueOrDefault(id) is { IsDisabled: false } account
                && account.Stamp == user.Number(StampClaim)
            : user.Number(TokenClaim) is not { } tokenId
                || school.Tokens.Any(token =>
                    token.Id == tokenId
                    && school.Accounts.GetValueOrDefault(token.IssuedBy) is { IsDisabled: false, IsAdmin: true }
                );

    private static long? Number(this ClaimsPrincipal user, string claim) =>
        user.FindFirstValue(claim) is { } text ? long.Parse(text, CultureInfo.InvariantCulture) : null;

    private static ClaimsPrincipal Make(
        string scheme,
        string name,
        string role,
        params (string Claim, long Number)[] numbers
    ) =>
        new(
            new ClaimsIdentity(
                [
                    new(ClaimTypes.Name, name),
                    new(ClaimTypes.Role, role),
                    .. numbers.Select(number => new Claim(
                        number.Claim,
                        number.Number.ToString(CultureInfo.InvariantCulture)
                    )),
                ],
                scheme
            )
        );
}
