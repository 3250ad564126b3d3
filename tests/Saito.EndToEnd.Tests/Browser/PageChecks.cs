using Deque.AxeCore.Commons;
using Microsoft.Playwright;

namespace Saito.EndToEnd.Tests.Browser;

internal static class PageChecks
{
    // Deque's RunAxe opens a second page for every check, to gather frames. Saito's pages have none.
    private const string SeriousFindingsScript = """
        async () => {
          const results = await axe.run(document, { resultTypes: ["violations"] });
          return results.violations
            .filter((violation) => ["serious", "critical"].includes(violation.impact))
            .map((violation) => `${violation.id} at ${violation.nodes[0].html}`);
        }
        """;

    public static readonly string? ScreenshotFolder = Environment.GetEnvironmentVariable("SAITO_SCREENSHOTS");

    private static readonly string AxeScript = new BundledAxeScriptProvider().GetScript();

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

    /// <summary>Asserts that the page has no problem. With SAITO_SCREENSHOTS set, it saves a picture too.</summary>
    public static async Task InspectAsync(this IPage page, string name)
    {
        var problems = await page.ProblemsAsync();
        if (ScreenshotFolder is not null)
        {
            await page.ScreenshotAsync(new() { Path = Path.Combine(ScreenshotFolder, $"{name}.png") });
        }

        Assert.True(problems.Count == 0, $"{name}: {string.Join('\n', problems)}");
    }

    /// <summary>Serious findings of axe, the accessibility checker, and sideways scrolling.</summary>
    public static async Task<List<string>> ProblemsAsync(this IPage page)
    {
        if (await page.EvaluateAsync<bool>("typeof axe === 'undefined'"))
        {
            await page.EvaluateAsync(AxeScript);
        }

        List<string> problems = [.. await page.EvaluateAsync<string[]>(SeriousFindingsScript)];
        if (await page.EvaluateAsync<bool>("document.documentElement.scrollWidth > innerWidth"))
        {
            problems.Add("wider than the screen");
        }

        return problems;
    }
}
