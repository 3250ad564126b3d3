using System.Net;

namespace Saito.EndToEnd.Tests.Archiving;

public sealed class ArchiveJobTests
{
    public static TheoryData<string> Backends => Backend.All;

    [Theory]
    [MemberData(nameof(Backends))]
    public async Task AJobThatIsKilledAgainAndAgainGoesOnAndArchivesEachReadingOnce(string name)
    {
        using var backend = new Backend(name);
        var random = new Random(61);
        List<Reading> readings;
        string job;
        using (var first = await SaitoProcess.StartAsync(backend.Folder.Path, backend.Arguments))
        {
            readings = await DaysOfReadings.SendAsync(first.Api, days: 40, perDay: 2_000);
            job = await first.Api.StartJobAsync();
        }

        for (var kill = 0; kill < 5; kill++)
        {
            var files = Directory.GetDirectories(backend.Folder["archive"]).Length;
            using var saito = await SaitoProcess.StartAsync(backend.Folder.Path, backend.Arguments);
            await Wait.UntilAsync(() =>
                Directory.GetDirectories(backend.Folder["archive"]).Length > Math.Min(files, 39)
            );
            await Task.Delay(random.Next(30));
        }

        using var last = await SaitoProcess.StartAsync(backend.Folder.Path, backend.Arguments);
        Assert.Equal(readings, await last.Api.ReadingsAsync());
        var end = await last.Api.JobEndAsync(job);
        Assert.Equal(("done", readings.Count), ((string?)end["state"], (int?)end["rows"]));
        Assert.Equal(readings, ArchiveText.Readings(backend.Folder["archive"]));
        Assert.Equal(readings, await last.Api.ReadingsAsync());
        Assert.Equal(
            (0, readings.Count),
            (backend.CountRows("Readings"), (int?)(await last.Api.GetAsync("/api/archive"))["tableRows"])
        );
    }

    [Fact]
    public async Task AnUnexpectedExceptionFailsItsJobAndTheServerGoesOn()
    {
        using var backend = new Backend(Backend.Sqlite);
        using var saito = await SaitoProcess.StartAsync(backend.Folder.Path, backend.Arguments);
        await DaysOfReadings.SendAsync(saito.Api, days: 1, perDay: 10);
        await saito.Api.JobEndAsync(await saito.Api.StartJobAsync());

        // No job expects the index to name a channel that does not exist.
        backend.Run("UPDATE ArchiveBlocks SET ChannelId = 999");
        var restore = await saito.Api.PostAsync("/api/archive/jobs", new { kind = "restore" });

        var failed = await saito.Api.JobEndAsync($"/api/archive/jobs/{restore["id"]}");
        Assert.Equal("failed", (string?)failed["state"]);
        await saito.LoggedAsync("at Saito.Pipeline.Archiving.ArchiveTable.Load");
        var verify = await saito.Api.PostAsync("/api/archive/jobs", new { kind = "verify" });
        var next = await saito.Api.JobEndAsync($"/api/archive/jobs/{verify["id"]}");
        Assert.Equal("done", (string?)next["state"]);
    }

    [Fact]
    public async Task AFullArchiveDiskFailsLoudlyAndLosesNothing()
    {
        using var folder = new Scratch();
        var disk = Directory.CreateDirectory(folder["disk"]).FullName;
        Assert.SkipUnless(
            OperatingSystem.IsLinux()
                && (await Child.RunAsync("mount", "-t", "tmpfs", "-o", "size=300k", "tmpfs", disk)).ExitCode == 0,
            "Mounting a small disk takes root on Linux."
        );
        try
        {
            using var saito = await SaitoProcess.StartAsync(
                folder["data"],
                "--archive",
                disk,
                "--archive-table-mb",
                "50"
            );
            var readings = await DaysOfReadings.SendAsync(saito.Api, days: 20, perDay: 5_000);

            Assert.Equal("failed", (string?)(await saito.Api.JobEndAsync(await saito.Api.StartJobAsync()))["state"]);

            Assert.Equal(readings, await saito.Api.ReadingsAsync());
            await Wait.UntilAsync(() =>
                saito.Child.Output.Contains("Archive job 1 failed with", StringComparison.Ordinal)
            );
            await Wait.UntilAsync(async () =>
                !(await saito.Api.Http.GetStringAsync("/metrics")).Contains(
                    "\nsaito_storage_warnings 0",
                    StringComparison.Ordinal
                )
            );
            Assert.Contains(
                "Less than a fifth of the archive volume",
                (await saito.Api.GetAsync("/api/archive"))["warnings"]!.ToJsonString(),
                StringComparison.Ordinal
            );

            await Child.RunAsync("mount", "-o", "remount,size=50m", disk);
            Assert.Equal("done", (string?)(await saito.Api.JobEndAsync(await saito.Api.StartJobAsync()))["state"]);
            Assert.Equal(readings, ArchiveText.Readings(disk));
            Assert.Equal(readings.Count, (int?)(await saito.Api.GetAsync("/api/archive"))["tableRows"]);

            Assert.Equal(0, (await Child.RunAsync("umount", disk)).ExitCode);
            Assert.Equal(
                HttpStatusCode.ServiceUnavailable,
                (await saito.Api.Http.GetAsync("/api/readings")).StatusCode
            );
        }
        finally
        {
            await Child.RunAsync("umount", disk);
        }
    }
}
