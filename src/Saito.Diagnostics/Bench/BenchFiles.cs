using System.Reflection;
using Microsoft.AspNetCore.Components;
using Microsoft.AspNetCore.Components.Web;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Logging.Abstractions;

namespace Saito.Diagnostics.Bench;

/// <summary>A run's two files, which differ in their endings.</summary>
/// <param name="path">The path of both, without an ending.</param>
/// <param name="libraries">The assembly in which the dashboard's libraries are embedded.</param>
public sealed class BenchFiles(string path, Assembly libraries)
{
    public string Json => path + ".json";

    public string Html => path + ".html";

    public async Task WriteAsync(BenchReport report)
    {
        await File.WriteAllTextAsync(Json, Figures.ToJson(report));
        await File.WriteAllTextAsync(Html, await RenderAsync(report));
    }

    private async Task<string> RenderAsync(BenchReport report)
    {
        var parameters = new Dictionary<string, object?>
        {
            [nameof(BenchPage.Report)] = report,
            [nameof(BenchPage.Libraries)] = libraries,
        };
        await using var services = new ServiceCollection().BuildServiceProvider();
        await using var renderer = new HtmlRenderer(services, NullLoggerFactory.Instance);
        return await renderer.Dispatcher.InvokeAsync(async () =>
        {
            var page = await renderer.RenderComponentAsync<BenchPage>(ParameterView.FromDictionary(parameters));
            return page.ToHtmlString();
        });
    }
}
