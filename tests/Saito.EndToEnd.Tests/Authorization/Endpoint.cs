using System.Text.RegularExpressions;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Http.Metadata;
using Microsoft.AspNetCore.Mvc.RazorPages;
using Microsoft.AspNetCore.Routing;
using Microsoft.Extensions.Configuration;
using Microsoft.Extensions.DependencyInjection;
using Saito.Server.Hosting;

namespace Saito.EndToEnd.Tests.Authorization;

/// <summary>One method of one route, or one handler of one page.</summary>
/// <param name="Accepts">The type of body without which the router would never reach it.</param>
public sealed partial record Endpoint(string Method, string Template, string? Handler = null, string? Accepts = null)
{
    /// <summary>What the router of a running server has, so that no route can be forgotten here.</summary>
    public static Task<List<Endpoint>> All { get; } = ListAsync();

    public override string ToString() => $"{Method} {Template}{Query}";

    private string Query => Handler is null ? "" : $"?handler={Handler}";

    /// <param name="valueOf">Gives a parameter's value, from the segment before it.</param>
    public string Path(Func<string, object> valueOf) =>
        Parameter().Replace(Template, match => $"{match.Groups[1]}/{valueOf(match.Groups[1].Value)}") + Query;

    private static async Task<List<Endpoint>> ListAsync()
    {
        using var folder = new Scratch();
        await using WebApplication app = SaitoHost.Build(
            new ConfigurationBuilder()
                .AddInMemoryCollection([
                    new("Saito:Data", folder.Path),
                    new("Saito:HttpPort", "0"),
                    new("Saito:MqttPort", "0"),
                    new("Logging:LogLevel:Default", "None"),
                ])
                .Build()
        );
        await app.StartAsync();
        var endpoints = app
            .Services.GetRequiredService<EndpointDataSource>()
            .Endpoints.Cast<RouteEndpoint>()
            .SelectMany(Of)
            .Distinct()
            .ToList();
        await app.StopAsync();
        return endpoints;
    }

    private static IEnumerable<Endpoint> Of(RouteEndpoint endpoint)
    {
        var template = $"/{endpoint.RoutePattern.RawText!.Trim('/')}";
        if (endpoint.Metadata.GetMetadata<CompiledPageActionDescriptor>() is { } page)
        {
            return page
                .HandlerMethods.Select(handler => new Endpoint(
                    handler.HttpMethod.ToUpperInvariant(),
                    template,
                    handler.Name
                ))
                .Append(new Endpoint("GET", template));
        }

        var methods = endpoint.Metadata.GetMetadata<IHttpMethodMetadata>()?.HttpMethods ?? ["GET", "POST"];
        var accepts = endpoint.Metadata.GetMetadata<IAcceptsMetadata>()?.ContentTypes[0];
        return methods.Select(method => new Endpoint(method, template, Accepts: accepts));
    }

    [GeneratedRegex(@"([^/]*)/\{[^}]+\}")]
    private static partial Regex Parameter();
}
