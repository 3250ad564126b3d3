using Saito.EndToEnd.Tests.Support;

namespace Saito.EndToEnd.Tests.District;

/// <summary>Two servers whose devices connect straight to them, and which meet only in the database.</summary>
public sealed class SharedDatabaseTests
{
    [Fact]
    public async Task EachEmailAndScheduledJobHappensOnceAndAnErasureReachesBothServers()
    {
        using var backend = new Backend(Backend.SqlServer);
        using var stop = new CancellationTokenSource();
        var folder = backend.Folder;
        var mailbox = new Mailbox();
        mailbox.Start(stop.Token);
        await MailSettings.WriteAsync(folder["mail.json"], mailbox.Port);
        string[] options =
        [
            .. backend.Arguments,
            "--config",
            folder["mail.json"],
            "--time-zone",
            "UTC",
            "--archive",
            folder["slow"],
            "--archive-schedule",
            "* * * * *",
        ];
        using var first = await SaitoProcess.StartAsync(folder["first"], options);
        using var second = await SaitoProcess.StartAsync(folder["second"], options);
        using var admin = await Staff.FirstAdminAsync(first);
        var school = await SmallSchool.MakeAsync(first, admin);

        await Wait.UntilAsync(async () =>
            !mailbox.Taken.IsEmpty && (await ScheduledMinutesAsync(second.Api)).Count > 0
        );
        await Wait.UntilAsync(async () => (await ScheduledMinutesAsync(second.Api)).Count > 1);
        Assert.Distinct(await ScheduledMinutesAsync(first.Api));
        Assert.StartsWith(SmallSchool.Parent, Assert.Single(mailbox.Taken), StringComparison.Ordinal);

        using var band = RawMqttClient.Connect(second.Api.MqttPort, school.Band);
        band.Publish("saito/band", FormattableString.Invariant($$"""{"hr":{{SmallSchool.Markers[1]}}}"""));
        await second.Api.SettleAsync(1);
        byte[][] hers = [.. SmallSchool.Markers.SelectMany(DiskSearch.PatternsOf)];
        Assert.NotEmpty(DiskSearch.FilesWith(folder["second"], hers));
        using var erasure = await first.Api.Http.DeleteAsync($"/api/students/{school.Student}");
        Assert.Equal("done", (string?)(await first.Api.JobEndAsync($"{erasure.Headers.Location}"))["state"]);

        await Wait.UntilAsync(() => DiskSearch.FilesWith(folder.Path, hers).Length == 0);
        Assert.All(await second.Api.ReadingsAsync("device=band"), reading =>
            Assert.Contains(reading.Value, SmallSchool.ClassmatesMarkers)
        );
        await stop.CancelAsync();
    }

    private static async Task<List<string>> ScheduledMinutesAsync(Api api) =>
        [
            .. (await api.GetAsync("/api/archive/jobs"))
                .AsArray()
                .Where(job => (bool)job!["scheduled"]!)
                .Select(job => ((string)job!["created"]!)[.."2027-01-01T00:00".Length]),
        ];
}
