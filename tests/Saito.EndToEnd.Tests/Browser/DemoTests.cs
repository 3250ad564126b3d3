using Microsoft.Playwright;

namespace Saito.EndToEnd.Tests.Browser;

public sealed class DemoTests
{
    [Fact]
    public async Task TheDemosLinkOpensALiveClassAndEveryPageIsAccessibleOnAnyScreen()
    {
        await using var chromium = await PageChecks.StartChromiumAsync();
        using var temporary = new Scratch();
        using var demo = new Child(
            SaitoProcess.Program,
            ["demo", "--http-port", "0", "--mqtt-port", "0"],
            new Dictionary<string, string> { ["TMPDIR"] = temporary.Path }
        );
        var page = await chromium.OpenAsync(await SaitoProcess.WelcomeLinkAsync(demo));
        await Wait.UntilAsync(async () => await page.Locator(".tile[data-state=live]").CountAsync() == 16);
        var (room, student) = (
            new Uri(page.Url).AbsolutePath,
            await page.Locator(".tile").First.GetAttributeAsync("href")
        );
        await AnswerOnAnotherScreenAsync(page, await chromium.OpenAsync(await SaitoProcess.WelcomeLinkAsync(demo)));
        await Wait.UntilAsync(async () =>
            await page.GotoAsync($"{room}/lessons") is not null && await page.Locator(".choice").CountAsync() == 7
        );
        var lesson = await page.Locator(".choice").Nth(1).GetAttributeAsync("href");

        (string Name, string Path, string Text)[] pages =
        [
            ("class", room, "● Live"),
            ("arrival", $"{room}/arrival", "The counts match"),
            ("devices", $"{room}/devices", "band-17"),
            ("give", "/devices/band-17", "Wrist band"),
            ("lesson", lesson!, "Warm-up"),
            ("plan", $"{room}/plan", "Save the plan"),
            ("projector", $"{room}/projector", "Standing meditation"),
            ("student", student!, "A stronger colour"),
            ("past", $"{student}?lesson={lesson!.Split('/')[^1]}", "Heart rate from"),
            ("spans", $"{student}/devices", "Correct it"),
            ("sway", $"{student}/sway", "cm/s"),
            ("progress", $"{student}/progress", "cm/s"),
            ("movement", $"{student}/movement", "Nothing has been learned"),
            ("limits", $"{student}/limits", "Try them"),
            ("classes", "/?all=true", "Tigers"),
            ("status", "/admin", "Urgent flushes"),
            ("roster", "/admin/roster", "Amara"),
            ("person", $"/admin/roster/{student!.Split('/')[^1]}", "Contact 1"),
            ("timetable", $"/admin{room}", "Teachers"),
            ("holidays", "/admin/classes", "Holidays"),
            ("cupboard", "/admin/devices", "Garment"),
            ("labels", "/admin/labels", "mat-16"),
            ("accounts", "/admin/accounts", "API tokens"),
            ("archive", "/admin/archive", "No job"),
            ("rejects", "/admin/rejects", "Nothing has been"),
            ("outbox", "/admin/outbox", "No mail server"),
            ("audit", "/admin/audit", "Viewed charts"),
            ("upload", "/admin/upload", "Decimal mark"),
            ("mapping", "/admin/devices/band-1", "Mappings"),
            ("account", "/account", "Sign out"),
        ];
        foreach (
            var (screen, width, scheme) in new[]
            {
                ("tablet", 1180, ColorScheme.Light),
                ("phone", 390, ColorScheme.Dark),
            }
        )
        {
            await page.SetViewportSizeAsync(width, 820);
            await page.EmulateMediaAsync(new() { ColorScheme = scheme });
            foreach (var (name, path, text) in pages)
            {
                await page.GotoAsync(path);
                await page.SeeAsync(text);
                await page.InspectAsync($"{screen}-{name}");
            }
        }

        await page.GotoAsync($"{student}/limits");
        await page.EnterAsync("In meditation: warn over", "60");
        await page.PressAsync("Try them");
        await page.SeeAsync("Warning: Fast heart rate");

        await MapAndUploadAsync(page);
        Assert.Empty(chromium.Errors);
        Assert.Equal(0, await demo.StopAsync());
        Assert.DoesNotMatch("fail:|crit:", demo.Output);
        Assert.Empty(Directory.GetDirectories(temporary.Path, "saito-demo-*"));
    }

    private static async Task MapAndUploadAsync(IPage page)
    {
        await page.GotoAsync("/admin/devices/band-17");
        await page.EnterAsync("Channel as it comes", "t2");
        await page.EnterAsync("Store it as", "core_temp");
        await page.EnterAsync("Its unit", "F");
        await page.PressAsync("Save the mappings");
        await page.GetByLabel("Store it as").Nth(1).WaitForAsync();
        await page.EnterAsync("Paste a payload", """{"t2":212}""");
        await page.PressAsync("See what it becomes");
        await page.SeeAsync("band-17 core_temp = 100");

        await page.GotoAsync("/admin/upload");
        await page.GetByLabel("Files")
            .SetInputFilesAsync(
                new FilePayload
                {
                    Name = "old.csv",
                    MimeType = "text/csv",
                    Buffer = "time,hr\n2026-01-01T09:00:00Z,81\n"u8.ToArray(),
                }
            );
        await page.PressAsync("Load");
        await page.SeeAsync("✕ old.csv");
        await page.EnterAsync("Device", "band-17");
        await page.PressAsync("Load");
        await page.SeeAsync("1 readings of hr");
    }

    private static async Task AnswerOnAnotherScreenAsync(IPage page, IPage other)
    {
        await page.Locator(".tile[data-severity=Urgent]").GetByText("Fast heart rate").WaitForAsync();
        await page.InspectAsync("alert");
        await other.AddInitScriptAsync("Object.defineProperty(document, 'hidden', { value: true })");
        await other.GotoAsync("/admin");
        await other.PressAsync("Acknowledge");
        var row = page.Locator("#health-alerts li", new() { HasText = "Fast heart rate" });
        await row.Locator(".acknowledge").WaitForAsync(new() { State = WaitForSelectorState.Hidden });
        await row.GetByRole(AriaRole.Button, new() { Name = "False alarm" }).ClickAsync();
        await other.GetByRole(AriaRole.Button, new() { Name = "False alarm", Pressed = true }).WaitForAsync();
        await other.CloseAsync();
    }
}
