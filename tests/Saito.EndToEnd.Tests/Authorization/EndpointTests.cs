using static System.Net.HttpStatusCode;

namespace Saito.EndToEnd.Tests.Authorization;

/// <summary>A door is shut unless it is listed here.</summary>
public sealed class EndpointTests : AuthorizationFixture
{
    private static readonly string[] Anyones = ["GET /healthz", "GET /signin", "POST /signin"];
    private static readonly string[] WelcomePage = ["GET /welcome", "POST /welcome"];
    private static readonly string[] Monitors = ["GET /metrics", "GET /api/stats", "GET /openapi/{documentName}.json"];

    private static readonly string[] AnyTeachers =
    [
        "GET /",
        "GET /account",
        "POST /account?handler=Password",
        "POST /account?handler=SignOut",
        "GET /api/classes",
        "GET /api/alerts/live",
        "GET /devices/{name}",
        "GET /videos/{name}",
    ];

    [Fact]
    public async Task NobodyAndDevicesGetNothingAndAMonitorOnlyCounts()
    {
        var doors = await Endpoint.All;
        Assert.Superset(
            new HashSet<string>
            {
                "GET /api/readings",
                "DELETE /api/devices/{name}/token",
                "POST /classes/{id:long}/arrival?handler=Tap",
            },
            Names(doors)
        );

        await AssertShutAsync(Bearer(null));
        await AssertShutAsync(Bearer((await Saito.Api.AddDeviceAsync("another")).Token));
        await AssertShutAsync(Bearer(Band.Token), "POST /api/devices/{name}/messages");

        var monitored = await KnockAsync(
            Bearer(await IssueAsync(Admin, "Monitor")),
            Except(doors, [.. Anyones, .. WelcomePage])
        );
        Assert.Equal(
            Monitors.Order(),
            Names(
                    monitored
                        .Where(answer => answer.Status is not (Forbidden or Unauthorized))
                        .Select(answer => answer.Endpoint)
                )
                .Order()
        );
        var changes = await KnockAsync(
            Bearer(await IssueAsync(Admin, "Read")),
            Except(doors, [.. Anyones, .. WelcomePage]).Where(door => door.Method != "GET")
        );
        Assert.DoesNotContain(changes, answer => answer.Status is not (Forbidden or Unauthorized));
    }

    [Fact]
    public async Task AnotherClasssTeacherGetsNothingThatTheClasssOwnGets()
    {
        var (other, id) = await AddAccountAsync("other");
        await Admin.SubmitAsync(
            $"/admin/classes/{Classes[1].Class}",
            ("name", "Tigers"),
            ("grace", 15),
            ("teachers", id)
        );
        var doors = Except(await Endpoint.All, [.. Anyones, .. WelcomePage]).ToList();

        var refusals = await KnockAsync(
            other.Http,
            Except(doors, AnyTeachers),
            await FormTokenAsync(other.Http, "/account")
        );
        var own = await KnockAsync(
            other.Http,
            doors.Where(door => door.Method == "GET" && AnyTeachers.Contains($"{door}"))
        );

        Assert.DoesNotContain(refusals, answer => answer.Status is not (Unauthorized or Forbidden or NotFound));
        Assert.DoesNotContain(refusals.Concat(own), answer => TellsOfCranes(answer.Body));

        // A 404 was a refusal, and no slip in the address, if the class's own teacher gets through. Reading comes first, and then the changes.
        var hidden = refusals
            .Where(answer => answer.Status == NotFound)
            .Select(answer => answer.Endpoint)
            .OrderBy(door => door.Method != "GET");
        var allowed = await KnockAsync(Teacher.Http, hidden, await FormTokenAsync(Teacher.Http, "/account"));
        Assert.DoesNotContain(allowed, answer => answer.Status is not (OK or NoContent));
        Assert.Contains(allowed, answer => answer.IsStream && TellsOfCranes(answer.Body));
    }

    [Fact]
    public async Task DisablingAnAccountEndsEveryOpenStreamAndShutsEveryDoor()
    {
        var (admin, adminId) = await AddAccountAsync("second", isAdmin: true);
        HttpClient[] visitors = [Teacher.Http, admin.Http, Bearer(await IssueAsync(admin, "Admin"))];
        var streams = new List<Stream>();
        foreach (var visitor in visitors)
        {
            streams.AddRange(await OpenStreamsAsync(visitor));
        }

        await Admin.SubmitAsync("/admin/accounts?handler=Change", ("disable", TeacherId));
        await Admin.SubmitAsync("/admin/accounts?handler=Change", ("disable", adminId));

        await Task.WhenAll(streams.Select(stream => stream.CopyToAsync(Stream.Null))).WaitAsync(Wait.Patience);
        foreach (var visitor in visitors)
        {
            await AssertShutAsync(visitor);
        }

        Assert.Contains(
            "password is wrong",
            await Teacher.SubmitAsync("/signin", ("userName", "teacher"), ("password", Secrets[1])),
            StringComparison.Ordinal
        );
    }

    [Fact]
    public async Task ATeacherWhoLeavesAClassLosesItsOpenStreams()
    {
        var streams = await OpenStreamsAsync(Teacher.Http, door =>
            door.Template.Contains("/classes/", StringComparison.Ordinal)
        );
        using var alerts = new StreamReader(await Teacher.Http.GetStreamAsync("/api/alerts/live"));
        Assert.True(TellsOfCranes((await alerts.ReadLineAsync())!));

        await Admin.SubmitAsync($"/admin/classes/{Classes[0].Class}", ("name", "Cranes"), ("grace", 15));

        await Task.WhenAll(streams.Select(stream => stream.CopyToAsync(Stream.Null))).WaitAsync(Wait.Patience);
        await Wait.UntilAsync(async () =>
            (await alerts.ReadLineAsync())!.EndsWith("\"alerts\":[]}", StringComparison.Ordinal)
        );
    }

    private static bool TellsOfCranes(string body) =>
        body.Contains("Cranes", StringComparison.Ordinal) || body.Contains(HeartRate, StringComparison.Ordinal);

    private static HashSet<string> Names(IEnumerable<Endpoint> doors) => [.. doors.Select(door => $"{door}")];

    private static IEnumerable<Endpoint> Except(IEnumerable<Endpoint> doors, string[] names) =>
        doors.Where(door => !names.Contains($"{door}"));

    private async Task AssertShutAsync(HttpClient visitor, params string[] open)
    {
        var answers = await KnockAsync(
            visitor,
            Except(await Endpoint.All, [.. Anyones, .. open]),
            await FormTokenAsync(visitor, "/signin")
        );

        // Without its code, the welcome page is not there.
        Assert.DoesNotContain(answers, answer =>
            answer.Status != (WelcomePage.Contains($"{answer.Endpoint}") ? NotFound : Unauthorized)
        );
    }

    private async Task<Stream[]> OpenStreamsAsync(HttpClient visitor, Func<Endpoint, bool>? which = null)
    {
        var answers = await KnockAsync(
            visitor,
            (await Endpoint.All).Where(door => door.Method == "GET" && which?.Invoke(door) != false)
        );
        var streams = await Task.WhenAll(
            answers.Where(answer => answer.IsStream).Select(answer => visitor.GetStreamAsync(PathOf(answer.Endpoint)))
        );
        Assert.NotEmpty(streams);
        return [.. streams.Select(Keep)];
    }
}
