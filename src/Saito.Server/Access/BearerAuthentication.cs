using System.Net.Http.Headers;
using System.Security.Claims;
using System.Text.Encodings.Web;
using Microsoft.AspNetCore.Authentication;
using Microsoft.Extensions.Options;
using Saito.Classroom;
using Saito.Pipeline.Devices;
using Saito.Server.Http;

namespace Saito.Server.Access;

/// <summary>
/// Signs in requests that carry <c>Authorization: Bearer</c>. A device's token gives no access to the API.
/// </summary>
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
        var user = OwnerOf(BearerToken());
        if (user is null || !user.IsStillValid(school.State))
        {
            return Task.FromResult(AuthenticateResult.NoResult());
        }

        return Task.FromResult(AuthenticateResult.Success(new AuthenticationTicket(user, SchemeName)));
    }

    protected override Task HandleChallengeAsync(AuthenticationProperties properties) =>
        Problems.UnauthorizedAsync(Context);

    private string BearerToken()
    {
        if (!AuthenticationHeaderValue.TryParse(Request.Headers.Authorization, out var header))
        {
            return "";
        }

        var isBearer = SchemeName.Equals(header.Scheme, StringComparison.OrdinalIgnoreCase);
        return isBearer ? header.Parameter ?? "" : "";
    }

    private ClaimsPrincipal? OwnerOf(string token)
    {
        if (admin.Matches(token))
        {
            return Principals.OfAdminToken();
        }

        var hash = HashOf(token);
        var issued = school.State.Tokens.FirstOrDefault(known => known.TokenHash == hash);
        return issued is null ? null : Principals.Of(issued);
    }
}
