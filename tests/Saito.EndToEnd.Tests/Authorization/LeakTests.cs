using System.Net;
using System.Text;
using System.Text.RegularExpressions;
using Saito.EndToEnd.Tests.Support;

namespace Saito.EndToEnd.Tests.Authorization;

public sealed class LeakTests : AuthorizationFixture
{
    private const UnixFileMode Owners = UnixFileMode.UserRead | UnixFileMode.UserWrite | UnixFileMode.UserExecute;

    protected override string[] Options
    {
        get
        {
            File.WriteAllText(Elsewhere["saito.json"], """{ "Logging": { "LogLevel": { "Default": "Trace" } } }""");
            return ["--config", Elsewhere["saito.json"], "--archive", Elsewhere["slow/archive"]];
        }
    }

    private Scratch Elsewhere => field ??= Keep(new Scratch());

    [Fact]
    public async Task NoSecretOrHealthDataReachesTheLogOrTheMetricsAndNoSecretIsStored()
    {
        await IssueAsync(Admin, "Read");
        using (var band = RawMqttClient.Connect(Saito.Api.MqttPort, Band))
        {
            band.Publish("saito/band", $$"""{"hr":{{HeartRate}}, broken""");
            band.SendBytes([0xFF, 0, .. Encoding.UTF8.GetBytes(HeartRate)]);
        }

        RawMqttClient.Connect(Saito.Api.MqttPort, new Account(Band.Token, Band.Token)).Dispose();
        using var stranger = new Staff(Saito.Api.Http.BaseAddress!);
        await stranger.SubmitAsync("/signin", ("userName", Staff.Password), ("password", Secrets[1]));
        (
            await stranger.Http.PostAsync(
                $"/api/v1/{Band.Token}/telemetry",
                new StringContent($$"""{"hr":{{HeartRate}}}""")
            )
        ).EnsureSuccessStatusCode();
        await Saito.Api.JobEndAsync(await Saito.Api.StartJobAsync());
        var endpoints = await Endpoint.All;
        await RequestEachAsync(Admin.Http, endpoints.Where(endpoint => endpoint.Method == "GET"));
        await RequestEachAsync(
            Teacher.Http,
            endpoints.Where(endpoint => endpoint.Handler != "SignOut"),
            await FormTokenAsync(Teacher.Http, "/account")
        );

        var metrics = await Saito.Api.Http.GetStringAsync("/metrics");
        Assert.Equal(0, await Saito.Child.StopAsync());
        var log = Saito.Child.Output + Saito.Child.Errors;

        Assert.Contains("job 1 ended", log, StringComparison.Ordinal);
        Assert.DoesNotMatch("fail:|crit:", log);
        Assert.All([.. Secrets, HeartRate, "Cranes", "Notes on", "heart", "band"], text =>
            Assert.DoesNotContain(text, log + metrics, StringComparison.OrdinalIgnoreCase)
        );
        Assert.Matches("saito_mqtt_bad_sign_ins_total 1\n(?s).*saito_staff_bad_sign_ins_total [1-9]", metrics);
        Assert.All(
            Directory
                .GetFiles(Folder.Path, "*", SearchOption.AllDirectories)
                .Where(path => path != Folder["admin.token"]),
            path => Assert.DoesNotContain(Secrets, File.ReadAllText(path, Encoding.Latin1).Contains)
        );
    }

    [Fact]
    public async Task EveryFileAndFolderThatSaitoMakesIsItsOwnersAlone()
    {
        Assert.SkipWhen(OperatingSystem.IsWindows(), "On Windows, files take the permissions of their folder.");
        using var plan = new MultipartFormDataContent
        {
            { new StringContent("Warm-up"), "steps[0].Name" },
            { new StringContent("5"), "steps[0].Minutes" },
            { new ByteArrayContent([0, 0, 0, 8, .. "moov"u8]), "steps[0].Upload", "a.mp4" },
        };
        plan.Headers.Add("RequestVerificationToken", await FormTokenAsync(Teacher.Http, "/account"));
        (await Teacher.Http.PostAsync($"/classes/{Classes[0].Class}/plan", plan)).EnsureSuccessStatusCode();
        await Saito.Api.JobEndAsync(await Saito.Api.StartJobAsync());
        await RunAsync("export", "--output", Elsewhere["export.csv"]);
        await RunAsync("backup", Elsewhere["backups/school.zip"]);
        await Cli.SucceedAsync("restore", Elsewhere["backups/school.zip"], "--data", Elsewhere["restored"]);
        using var withTls = await SaitoProcess.StartAsync(Elsewhere["fast/data"], "--tls");

        var made = new[] { Folder, Elsewhere }
            .SelectMany(top => new DirectoryInfo(top.Path).GetFileSystemInfos("*", SearchOption.AllDirectories))
            .Where(entry => entry.Name != "saito.json")
            .ToList();

        Assert.All(
            [
                "saito.db-wal",
                "saito.db-shm",
                ".csv.gz",
                ".mp4",
                "export.csv",
                "school.zip",
                "restored",
                "saito-ca.key",
                "slow",
            ],
            ending => Assert.Contains(made, entry => entry.Name.EndsWith(ending, StringComparison.Ordinal))
        );
        Assert.DoesNotContain(made, entry => entry.Exists && (entry.UnixFileMode & ~Owners) != 0);

        Task RunAsync(params string[] command) => Cli.SucceedAsync([.. command, "--data", Folder.Path]);
    }

    [Fact]
    public async Task EveryAnswerHasAStrictContentPolicyThatItsPageKeepsTo()
    {
        Endpoint[] endpoints =
        [
            .. (await Endpoint.All).Where(endpoint => endpoint.Method == "GET"),
            new("GET", "/nowhere"),
            new("GET", "/api/readings?from=never"),
            new("POST", "/account"),
        ];
        List<Answer> answers = [];

        foreach (var visitor in new[] { Admin.Http, Teacher.Http, Bearer(null) })
        {
            answers.AddRange(await RequestEachAsync(visitor, endpoints, accept: "text/html"));
        }

        Assert.Superset(
            new HashSet<HttpStatusCode>
            {
                HttpStatusCode.OK,
                HttpStatusCode.BadRequest,
                HttpStatusCode.Forbidden,
                HttpStatusCode.NotFound,
            },
            answers.Select(answer => answer.Status).ToHashSet()
        );
        Assert.DoesNotContain(answers, answer => answer.Status >= HttpStatusCode.InternalServerError);
        Assert.All(answers, answer =>
        {
            var policy = answer.Headers.GetValueOrDefault("Content-Security-Policy", "").Split("; ").ToHashSet();
            Assert.Superset(
                new HashSet<string>
                {
                    "default-src 'self'",
                    "object-src 'none'",
                    "base-uri 'none'",
                    "form-action 'self'",
                    "frame-ancestors 'none'",
                },
                policy
            );

            // The plan's page opens a chosen video from the user's own disk, which takes blob:.
            Assert.All(policy, rule =>
                Assert.Matches("^(img-src 'self' data:|media-src 'self' blob:|[a-z-]+ '(self|none)')$", rule)
            );
            Assert.Equal(
                ("nosniff", "same-origin"),
                (answer.Headers["X-Content-Type-Options"], answer.Headers["Referrer-Policy"])
            );
            Assert.Contains("no-store", answer.Headers["Cache-Control"], StringComparison.Ordinal);
        });
        Assert.DoesNotContain(answers, answer =>
            answer.Type == "text/html"
            && Regex.IsMatch(
                answer.Body,
                @"<script(?![^>]* src=""/)|<style|<[^>]* (style|on[a-z]+)=|(src|href)=""(https?:)?//"
            )
        );
    }
}
