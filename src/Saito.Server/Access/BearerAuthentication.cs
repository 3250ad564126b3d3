using System.Net.Http.Headers;
using System.Security.Claims;
using System.Text.Encodings.Web;
using Microsoft.AspNetCore.Authentication;
using Microsoft.AspNetCore.Authorization;
using Microsoft.Extensions.Options;

namespace Saito.Server.Access;

/// <summary>Signs in requests that carry <c>Authorization: Bearer</c>. A device's token is no key to the API.</summary>
internal sealed class BearerAuthentication(IOptionsMonitor<AuthenticationSchemeOptions> options, ILoggerFactory logs, AdminToken admin)
    : AuthenticationHandler<AuthenticationSchemeOptions>(options, logs, UrlEncoder.Default)
{
    public const string SchemeName = "Bearer";
    public const string AdminRole = "admin";

    protected override Task<AuthenticateResult> HandleAuthenticateAsync()
    {
        if (!AuthenticationHeaderValue.TryParse(Request.Headers.Authorization, out var header)
            || !SchemeName.Equals(header.Scheme, StringComparison.OrdinalIgnoreCase) || !admin.Matches(header.Parameter ?? ""))
        {
            return Task.FromResult(AuthenticateResult.NoResult());
        }

        var identity = new ClaimsIdentity([new Claim(ClaimTypes.Name, "admin.token"), new Claim(ClaimTypes.Role, AdminRole)], SchemeName);
        return Task.FromResult(AuthenticateResult.Success(new AuthenticationTicket(new ClaimsPrincipal(identity), SchemeName)));
    }

    protected override Task HandleChallengeAsync(AuthenticationProperties properties)
    {
        Response.Headers.WWWAuthenticate = SchemeName;
        return TypedResults.Problem("Send \"Authorization: Bearer TOKEN\", with the token in admin.token in the data folder.", statusCode: 401).ExecuteAsync(Context);
    }
}

internal static class AccessServices
{
    /// <summary>A route is for admins alone unless it says otherwise.</summary>
    public static IServiceCollection AddAccess(this IServiceCollection services) => services
        .AddSingleton<AdminToken>()
        .AddAuthenticationCore(authentication =>
        {
            authentication.AddScheme<BearerAuthentication>(BearerAuthentication.SchemeName, null);
            authentication.DefaultScheme = BearerAuthentication.SchemeName;
        })
        .AddAuthorization(authorization => authorization.FallbackPolicy = new AuthorizationPolicyBuilder().RequireRole(BearerAuthentication.AdminRole).Build());
}
