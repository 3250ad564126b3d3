using Microsoft.Playwright;

namespace Saito.EndToEnd.Tests.Browser;

/// <summary><c>saito demo</c>, and a browser that has followed its link.</summary>
public sealed class RunningDemo : IAsyncLifetime
{
    public Scratch TemporaryFolder { get; } = new();

    public Child Process { get; private set; } = null!;

    public Chromium Chromium { get; private set; } = null!;

    public IPage Page { get; private set; } = null!;

    /// <summary>Where the link leads.</summary>
    public string ClassPath { get; private set; } = "";

    public string StudentId { get; private set; } = "";

    private string? PastLessonId { get; set; }

    public async ValueTask InitializeAsync()
    {
        // Each test skips by itself.
        if (Chromium.Program is null)
        {
            return;
        }

        Chromium = await Chromium.StartAsync();
        Process = new Child(
            SaitoProcess.Program,
            ["demo", "--http-port", "0", "--mqtt-port", "0"],
            new Dictionary<string, string> { ["TMPDIR"] = TemporaryFolder.Path }
        );
        Page = await FollowLinkAsync();
        StudentId = await LinkedIdAsync(Page.Locator(".tile").First);
        ClassPath = new Uri(Page.Url).AbsolutePath;
    }

    /// <summary>Opens the demo's link in a browser with cookies of its own.</summary>
    public async Task<IPage> FollowLinkAsync() =>
        await Chromium.OpenAsync(await SaitoProcess.WelcomeLinkAsync(Process));

    /// <summary>Goes to a path, in which {class}, {student} and {lesson} stand for ids of the demo's.</summary>
    public async Task OpenAsync(string path)
    {
        PastLessonId ??= await FindPastLessonAsync();
        await Page.GotoAsync(
            path.Replace("{class}", ClassPath.Split('/')[^1], StringComparison.Ordinal)
                .Replace("{student}", StudentId, StringComparison.Ordinal)
                .Replace("{lesson}", PastLessonId, StringComparison.Ordinal)
        );
    }

    public async ValueTask DisposeAsync()
    {
        Process?.Dispose();
        TemporaryFolder.Dispose();
        if (Chromium is not null)
        {
            await Chromium.DisposeAsync();
        }
    }

    private static async Task<string> LinkedIdAsync(ILocator link) =>
        (await link.GetAttributeAsync("href"))!.Split('/')[^1];

    private async Task<string> FindPastLessonAsync()
    {
        // The demo writes six past lessons while the seventh is running.
        var lessons = Page.Locator(".choice");
        await Wait.UntilAsync(async () =>
        {
            await Page.GotoAsync($"{ClassPath}/lessons");
            return await lessons.CountAsync() == 7;
        });
        return await LinkedIdAsync(lessons.Nth(1));
    }
}
