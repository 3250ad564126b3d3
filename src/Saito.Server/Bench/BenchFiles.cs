using Microsoft.AspNetCore.Components;
using Microsoft.AspNetCore.Components.Web;
using Microsoft.Extensions.Logging.Abstractions;
using Saito.Server.Output;

namespace Saito.Server.Bench;

/// <summary>A run's two files, which differ in their endings.</summary>
internal sealed class BenchFiles(string path)
{
    public string Json => path + ".json";

    public string Html => path + ".html";

    public async Task WriteAsync(BenchReport report)
    {
        await File.WriteAllTextAsync(Json, Figures.ToJson(report));
        await using var services = new ServiceCollection().BuildServiceProvider();
        await using var renderer = new HtmlRenderer(services, NullLoggerFactory.Instance);
        var parameters = ParameterView.FromDictionary(
            new Dictionary<string, object?> { [nameof(BenchPage.Report)] = report }
        );
        await File.WriteAllTextAsync(
            Html,
            await renderer.Dispatcher.InvokeAsync(async () =>
                (await renderer.RenderComponentAsync<BenchPage>(parameters)).ToHtmlString()
            )
        );
    }
}
