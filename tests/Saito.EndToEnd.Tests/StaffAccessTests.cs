using System.Net;
using System.Text.RegularExpressions;
using Microsoft.Data.Sqlite;
using Saito.EndToEnd.Tests.Support;

namespace Saito.EndToEnd.Tests;

public sealed class StaffAccessTests : TwoClasses
{
    [Fact]
    public async Task ATeacherCannotReachAnotherClasssStudentThroughTheirOwnClass()
    {
        await Saito.Api.AddDeviceAsync("band");

        Assert.Equal(
            HttpStatusCode.NotFound,
            (
                await Teacher.PostAsync(
                    "/account",
                    $"/classes/{Classes[0].Class}/arrival?handler=Tap",
                    ("arrive", Classes[1].Student)
                )
            ).StatusCode
        );
        Assert.Contains(
            "not in this class",
            await Teacher.SubmitAsync(
                "/devices/band",
                ("classId", Classes[0].Class),
                ("studentId", Classes[1].Student)
            ),
            StringComparison.Ordinal
        );
    }

    [Fact]
    public async Task AServerInAnotherLanguageReadsALimitAsTheBrowserPostsIt()
    {
        using var folder = new Scratch();
        SampleClass.Found(folder.Path, "band");
        using var german = await SaitoProcess.ReadyAsync(
            SaitoProcess.Launch(folder.Path, new Dictionary<string, string> { ["LC_ALL"] = "de_DE.UTF-8" }, []),
            folder.Path
        );
        using var admin = await Staff.FirstAdminAsync(german);

        var page = await admin.SubmitAsync(
            $"/students/{SampleClass.FirstStudent}/limits?handler=Save",
            ("Limits.HeartRateJumpFactor", "2.5")
        );

        Assert.DoesNotContain("alert-danger", page, StringComparison.Ordinal);
        Assert.Contains("value=\"2.5\"", page, StringComparison.Ordinal);
    }

    [Fact]
    public async Task ResettingAPasswordEndsTheAccountsStreamAndItsSignIn()
    {
        using var stream = new StreamReader(await Teacher.Http.GetStreamAsync($"/api/classes/{Classes[0].Class}/live"));
        Assert.Contains("noDevice", await stream.ReadLineAsync(), StringComparison.Ordinal);

        await Admin.SubmitAsync("/admin/accounts?handler=Change", ("reset", TeacherId));

        await stream.ReadToEndAsync().WaitAsync(Wait.Patience);
        Assert.Equal(HttpStatusCode.Unauthorized, await StatusAsync(Teacher.Http, "/api/classes"));
    }

    [Fact]
    public async Task ALockedOutAdminGetsBackInFromTheServersTerminal()
    {
        var password = (
            await Child.RunAsync(SaitoProcess.Program, "reset-password", "admin", "--data", Folder.Path)
        ).Output.Trim();
        Assert.Equal(HttpStatusCode.Unauthorized, await StatusAsync(Admin.Http, "/api/devices"));

        await Admin.SubmitAsync("/signin", ("userName", "admin"), ("password", password));

        Assert.Equal(HttpStatusCode.OK, await StatusAsync(Admin.Http, "/api/devices"));
    }

    [Fact]
    public async Task ATokenDoesWhatItsScopeSaysUntilItIsRevoked()
    {
        string[] paths = ["/metrics", "/api/readings", $"/api/students/{Classes[1].Student}/readings", "/api/devices"];
        using var http = new HttpClient { BaseAddress = Admin.Http.BaseAddress };
        foreach (var (scope, allowed) in new[] { ("Monitor", 1), ("Read", 3), ("Admin", 4) })
        {
            var page = await Admin.SubmitAsync("/admin/accounts?handler=Issue", ("name", scope), ("scope", scope));
            http.DefaultRequestHeaders.Authorization = new("Bearer", Staff.SecretOf(page));
            Assert.Equal(
                paths.Select((_, index) => index < allowed ? HttpStatusCode.OK : HttpStatusCode.Forbidden),
                [.. await Task.WhenAll(paths.Select(path => StatusAsync(http, path)))]
            );

            await Admin.SubmitAsync(
                "/admin/accounts?handler=Revoke",
                ("token", Regex.Match(page, "name=\"token\" value=\"([0-9]+)").Groups[1].Value)
            );
            Assert.Equal(HttpStatusCode.Unauthorized, await StatusAsync(http, "/metrics"));
        }

        Assert.Matches(
            "token Read</td><td>Exported readings",
            await Admin.Http.GetStringAsync($"/admin/audit?student={Classes[1].Student}")
        );
    }

    [Fact]
    public async Task GuessesAreLimitedForgedRequestsFailAndTheWelcomeLinkWorksOnce()
    {
        using var stranger = new Staff(Admin.Http.BaseAddress!);
        for (var guess = 0; guess < 6; guess++)
        {
            Assert.Contains(
                "password is wrong",
                await stranger.SubmitAsync("/signin", ("userName", "admin"), ("password", "guess")),
                StringComparison.Ordinal
            );
        }

        Assert.Contains(
            "too many attempts",
            await stranger.SubmitAsync("/signin", ("userName", "ADMIN"), ("password", Staff.Password)),
            StringComparison.Ordinal
        );
        Assert.Contains(
            "has been used",
            await stranger.SubmitAsync(
                await SaitoProcess.WelcomeLinkAsync(Saito.Child),
                ("userName", "second"),
                ("password", Staff.Password)
            ),
            StringComparison.Ordinal
        );
        Assert.Equal(HttpStatusCode.Unauthorized, await StatusAsync(stranger.Http, "/api/classes"));
        Assert.Equal(HttpStatusCode.BadRequest, (await Admin.Http.PostAsync("/api/archive/jobs", null)).StatusCode);
        Assert.Equal(
            HttpStatusCode.BadRequest,
            (await Admin.Http.PostAsync($"/classes/{Classes[0].Class}?handler=Start", null)).StatusCode
        );
    }

    [Fact]
    public async Task TilesGoOnWhileTheDatabaseIsAwayAndTheProjectorGetsNoneOfThem()
    {
        using var band = RawMqttClient.Connect(Saito.Api.MqttPort, await Saito.Api.AddDeviceAsync("band"));
        await Teacher.SubmitAsync("/devices/band", ("classId", Classes[0].Class), ("studentId", Classes[0].Student));
        using var locker = new SqliteConnection($"Data Source={Folder["saito.db"]};Pooling=False");
        locker.Open();
        using var transaction = locker.BeginTransaction();

        band.Publish("saito/band/hr", "91");
        band.Publish(
            "saito/band",
            $$"""{"ts":{{DateTimeOffset.UtcNow.AddSeconds(-60).ToUnixTimeSeconds()}},"hr":70}"""
        );

        Assert.Equal(HttpStatusCode.OK, await StatusAsync(Teacher.Http, $"/classes/{Classes[0].Class}"));
        using var live = new StreamReader(await Teacher.Http.GetStreamAsync($"/api/classes/{Classes[0].Class}/live"));
        var picture = "";
        await Wait.UntilAsync(async () =>
            (picture = (await live.ReadLineAsync())!).Contains("\"databaseAway\":true", StringComparison.Ordinal)
        );
        Assert.Contains("\"hr\":{\"value\":91", picture, StringComparison.Ordinal);
        using var projector = new StreamReader(
            await Teacher.Http.GetStreamAsync($"/api/classes/{Classes[0].Class}/phase")
        );
        Assert.Contains("\"tiles\":null", await projector.ReadLineAsync(), StringComparison.Ordinal);
    }

    private static async Task<HttpStatusCode> StatusAsync(HttpClient http, string path)
    {
        using var response = await http.GetAsync(path, HttpCompletionOption.ResponseHeadersRead);
        return response.StatusCode;
    }
}
