using Deque.AxeCore.Playwright;
using Microsoft.Playwright;

namespace Saito.EndToEnd.Tests.Browser;

internal static class PageChecks
{
    public static Task<Chromium> StartChromiumAsync()
    {
        Assert.SkipWhen(Chromium.Program is null, Chromium.Absent);
        return Chromium.StartAsync();
    }

    public static Task PressAsync(this IPage page, string name) =>
        page.GetByRole(AriaRole.Button, new() { Name = name }).First.ClickAsync();

    public static Task FollowAsync(this IPage page, string name) =>
        page.GetByRole(AriaRole.Link, new() { Name = name }).First.ClickAsync();

    public static Task EnterAsync(this IPage page, string label, string text) =>
        page.GetByLabel(label).First.FillAsync(text);

    public static Task SeeAsync(this IPage page, string text) =>
        page.GetByText(text).Filter(new() { Visible = true }).First.WaitForAsync();

    /// <summary>No serious axe finding and no sideways scrolling. With SAITO_SCREENSHOTS set, it also saves a picture there.</summary>
    public static async Task InspectAsync(this IPage page, string name)
    {
        var findings = (await page.RunAxe()).Violations.Where(violation => violation.Impact is "serious" or "critical");
        if (Environment.GetEnvironmentVariable("SAITO_SCREENSHOTS") is { } folder)
        {
            await page.ScreenshotAsync(new() { Path = Path.Combine(folder, $"{name}.png") });
        }

        Assert.Equal(
            "",
            string.Join('\n', findings.Select(violation => $"{name}: {violation.Id} at {violation.Nodes[0].Html}"))
        );
        Assert.True(
            await page.EvaluateAsync<bool>("document.documentElement.scrollWidth <= innerWidth"),
            $"{name} is wider than the screen."
        );
    }
}
