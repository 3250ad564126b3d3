using System.Net.Http.Headers;
using System.Security.Claims;
using System.Text.Encodings.Web;
using Microsoft.AspNetCore.Authentication;
using Microsoft.Extensions.Options;
using Saito.Classroom;
using Saito.Pipeline.Devices;
using Saito.Server.Http;

namespace Saito.Server.Access;

/// <summary>Signs in requests that carry <c>Authorization: Bearer</c>. A device's token is no key to the API.</summary>
internal sealed class BearerAuthentication(
    IOptionsMonitor<AuthenticationSchemeOptions> options,
    ILoggerFactory logs,
    AdminToken admin,
    School school
) : AuthenticationHandler<AuthenticationSchemeOptions>(options, logs, UrlEncoder.Default)
{
    public const string SchemeName = "Bearer";

    public static string HashOf(string token) => Convert.ToHexStringLower(Tokens.Hash(token));

    protected override Task<AuthenticateResult> HandleAuthenticateAsync()
    {
        var token =
            AuthenticationHeaderValue.TryParse(Request.Headers.Authorization, out var header)
            && SchemeName.Equals(header.Scheme, StringComparison.OrdinalIgnoreCase)
                ? header.Parameter ?? ""
                : "";
        var hash = HashOf(token);
        ClaimsPrincipal? user =
            admin.Matches(token) ? Principals.OfAdminToken()
            : school.State.Tokens.FirstOrDefault(known => known.TokenHash == hash) is { } issued ? Principals.Of(issued)
            : null;
        return Task.FromResult(
            user is not null && user.IsStillValid(school.State)
                ? AuthenticateResult.Success(new AuthenticationTicket(user, SchemeName))
                : AuthenticateResult.NoResult()
        );
    }

    protected override Task HandleChallengeAsync(AuthenticationProperties properties) =>
        Problems.UnauthorizedAsync(Context);
}
