using System.Security.Cryptography;
using System.Text;
using Microsoft.AspNetCore.Antiforgery;
using Microsoft.AspNetCore.Authentication.Cookies;
using Microsoft.AspNetCore.Authorization;
using Microsoft.AspNetCore.DataProtection;
using Microsoft.AspNetCore.DataProtection.KeyManagement;
using Saito.Classroom;
using Saito.Classroom.Access;
using Saito.Classroom.Lessons;
using Saito.Server.Api;
using Saito.Server.Configuration;
using Saito.Server.Http;
using Saito.Storage.School;

namespace Saito.Server.Access;

/// <summary>Who may use a route. One that names no policy is for admins alone.</summary>
internal static class Policies
{
    /// <summary>Metrics and counts.</summary>
    public const string Monitor = nameof(Monitor);

    /// <summary>Any device's readings.</summary>
    public const string Read = nameof(Read);

    /// <summary>Reading classes and students. The route still has to ask the <see cref="Viewer"/> which ones.</summary>
    public const string Classes = nameof(Classes);

    /// <summary>Teachers and admins. The route still has to ask the <see cref="Viewer"/>.</summary>
    public const string Staff = nameof(Staff);
}

internal static class AccessServices
{
    private const string EitherScheme = "BearerOrCookie";
    private const string Admin = nameof(TokenScope.Admin);
    private const string Cookies = CookieAuthenticationDefaults.AuthenticationScheme;

    public static IServiceCollection AddAccess(this IServiceCollection services, Settings settings)
    {
        // Browsers share cookies among the ports of a host, where a demo may run beside the real thing. The servers of a district need one name.
        var cookie = string.IsNullOrEmpty(settings.SqlServer)
            ? $"saito-{Convert.ToHexStringLower(SHA256.HashData(Encoding.UTF8.GetBytes(settings.Data)), 0, 4)}"
            : "saito";
        services.AddDataProtection().SetApplicationName("Saito");
        services
            .AddOptions<KeyManagementOptions>()
            .Configure<School>((keys, school) => keys.XmlRepository = new CookieKeys(school));

        // It would load the keys at start-up, which must not wait for the database.
        services.Remove(services.Single(service => service.ImplementationType?.Name == "DataProtectionHostedService"));
        services.AddAntiforgery(antiforgery =>
            (antiforgery.Cookie.Name, antiforgery.Cookie.SecurePolicy) = (
                $"{cookie}-form",
                CookieSecurePolicy.SameAsRequest
            )
        );
        services
            .AddAuthentication(EitherScheme)
            .AddPolicyScheme(EitherScheme, null, either =>
                either.ForwardDefaultSelector = context =>
                    context.Request.Headers.Authorization.Count > 0 ? BearerAuthentication.SchemeName : Cookies
            )
            .AddScheme<Microsoft.AspNetCore.Authentication.AuthenticationSchemeOptions, BearerAuthentication>(
                BearerAuthentication.SchemeName,
                null
            )
            .AddCookie(options => Configure(options, cookie));
        services
            .AddAuthorizationBuilder()
            .SetFallbackPolicy(new AuthorizationPolicyBuilder().RequireRole(Admin).Build())
            .AddPolicy(Policies.Monitor, policy => policy.RequireRole(Enum.GetNames<TokenScope>()))
            .AddPolicy(Policies.Read, policy => policy.RequireRole(Admin, nameof(TokenScope.Read)))
            .AddPolicy(Policies.Classes, policy =>
                policy.RequireRole(Admin, nameof(TokenScope.Read), Principals.Teacher)
            )
            .AddPolicy(Policies.Staff, policy => policy.RequireRole(Admin, Principals.Teacher));
        return services.AddSingleton<AdminToken>().AddSingleton<Accounts>().AddSingleton<WelcomeLink>();
    }

    public static void UseAccess(this WebApplication app)
    {
        app.UseAuthentication();
        app.UseAuthorization();

        // Pages check their own forms. This covers the API, which a signed-in browser could otherwise be tricked into calling.
        app.Use(
            async (context, next) =>
            {
                if (
                    context.User.Identity?.AuthenticationType == Cookies
                    && context.Request.Path.StartsWithSegments("/api")
                    && !await context.RequestServices.GetRequiredService<IAntiforgery>().IsRequestValidAsync(context)
                )
                {
                    throw new BadHttpRequestException(
                        "This request did not come from one of Saito's pages. Reload the page, or use a bearer token."
                    );
                }

                await next(context);
            }
        );
    }

    /// <summary>For a route that gives out readings by device: records it against each student who wore that device in the range.</summary>
    public static RouteHandlerBuilder AuditDevice(this RouteHandlerBuilder route) =>
        route.AddEndpointFilter(
            async (call, next) =>
            {
                var (context, services) = (call.HttpContext, call.HttpContext.RequestServices);
                var (device, range) = (
                    QueryText.Name(context.Request.Query["device"]),
                    QueryText.Range(context.Request.Query["from"], context.Request.Query["to"])
                );
                var worn = await services
                    .GetRequiredService<DatabaseCalls>()
                    .Exports.RunAsync(
                        () => services.GetRequiredService<AssignmentEdits>().During(range),
                        context.RequestAborted
                    );
                services
                    .GetRequiredService<AuditLog>()
                    .Look(
                        context.User.AsViewer(),
                        $"Exported {context.Request.Path}{context.Request.QueryString}",
                        worn.Where(assignment => device is null || assignment.Device == device)
                            .Select(assignment => assignment.StudentId)
                            .DefaultIfEmpty()
                    );
                return await next(call);
            }
        );

    private static void Configure(CookieAuthenticationOptions options, string name)
    {
        (options.Cookie.Name, options.LoginPath, options.ExpireTimeSpan) = (name, "/signin", TimeSpan.FromHours(12));
        options.Events.OnValidatePrincipal = signIn =>
        {
            if (!signIn.Principal!.IsStillValid(signIn.HttpContext.RequestServices.GetRequiredService<School>().State))
            {
                signIn.RejectPrincipal();
            }

            return Task.CompletedTask;
        };
        options.Events.OnRedirectToAccessDenied = denied =>
            Problems.WriteAsync(denied.HttpContext, StatusCodes.Status403Forbidden, "Only an admin can open this.");
        options.Events.OnRedirectToLogin = stranger =>
        {
            if (!Problems.WantsPage(stranger.Request))
            {
                return Problems.UnauthorizedAsync(stranger.HttpContext);
            }

            stranger.Response.Redirect(stranger.RedirectUri);
            return Task.CompletedTask;
        };
    }
}
