using Saito.EndToEnd.Tests.Support;
using Saito.Storage;

namespace Saito.EndToEnd.Tests;

public sealed class BackupTests : IDisposable
{
    private readonly Scratch _folder = new();

    public void Dispose() => _folder.Dispose();

    [Fact]
    public async Task ABackupUnderLoadAndArchivingBringsBackAWorkingSchool()
    {
        using var saito = await SaitoProcess.StartAsync(
            _folder["data"],
            "--time-zone",
            "UTC",
            "--archive",
            _folder["slow"]
        );
        using var admin = await Staff.FirstAdminAsync(saito);
        var school = await SmallSchool.MakeAsync(saito, admin);
        string[] kept = ["videos/a.mp4", "saito-ca.crt", "saito-ca.key", "hub.id"];
        Directory.CreateDirectory(_folder["data/videos"]);
        Array.ForEach(kept, name => File.WriteAllText(_folder[$"data/{name}"], name));
        var (devices, workload) = (await saito.Api.AddDevicesAsync(2, "load"), new Workload(20, step: UnixTime.Minute));
        using var publishers = new Publishers(saito.Api.MqttPort, devices);
        using var stop = new CancellationTokenSource(Wait.Patience);
        var sending = Task.Factory.StartNew(
            () => publishers.Run(workload.Write, 20, stop.Token, perSecond: 300),
            TaskCreationOptions.LongRunning
        );
        var archiving = Task.Run(async () =>
        {
            while (!stop.IsCancellationRequested)
            {
                Assert.Equal("done", (string?)(await saito.Api.JobEndAsync(await saito.Api.StartJobAsync()))["state"]);
            }
        });
        await Wait.UntilAsync(() => publishers.Acknowledged.Min() > 200);
        var acknowledged = publishers.Acknowledged;

        var made = await Child.RunAsync(
            SaitoProcess.Program,
            "backup",
            _folder["shelf/school.zip"],
            "--data",
            _folder["data"]
        );

        await stop.CancelAsync();
        await Task.WhenAll(sending, archiving);
        Assert.Equal((0, ""), (made.ExitCode, made.Errors));
        Assert.Equal(
            0,
            (
                await Child.RunAsync(
                    SaitoProcess.Program,
                    "restore",
                    _folder["shelf/school.zip"],
                    "--data",
                    _folder["new"]
                )
            ).ExitCode
        );
        Assert.All(kept, name => Assert.Equal(name, File.ReadAllText(_folder[$"new/{name}"])));
        Assert.All(
            Directory
                .GetFileSystemEntries(_folder["new"], "*", SearchOption.AllDirectories)
                .Concat(Directory.GetFiles(_folder["shelf"])),
            path => Assert.True(OperatingSystem.IsWindows() || ((int)File.GetUnixFileMode(path) & 0x3F) == 0, path)
        );
        using var restored = await SaitoProcess.StartAsync(_folder["new"]);
        await restored.Api.SettleAsync();
        foreach (var (index, device) in devices.Index())
        {
            var readings = await restored.Api.ReadingsAsync($"device={device.Name}");
            Assert.InRange(readings.Count, acknowledged[index] * 20, publishers.Acknowledged[index] * 20);
            Assert.True(
                readings
                    .ToHashSet()
                    .SetEquals(
                        Enumerable
                            .Range(0, readings.Count)
                            .Select(number => workload.ReadingOf(device.Name, index, number))
                    )
            );
        }

        Assert.Equal(
            await saito.Api.CsvAsync($"/api/students/{school.Student}/readings"),
            await restored.Api.CsvAsync($"/api/students/{school.Student}/readings")
        );
        Assert.Equal(await saito.Api.CsvAsync("/api/frames"), await restored.Api.CsvAsync("/api/frames"));
        Assert.Equal(
            saito.Api.Http.DefaultRequestHeaders.Authorization,
            restored.Api.Http.DefaultRequestHeaders.Authorization
        );
        Assert.Single((await restored.Api.GetAsync("/api/rejects")).AsArray());
        Assert.Equal(
            0,
            (await Child.RunAsync(SaitoProcess.Program, "archive", "verify", "--data", _folder["new"])).ExitCode
        );
        using var again = new Staff(restored.Api.Http.BaseAddress!);
        Assert.Contains(
            "Cranes",
            await again.SubmitAsync("/signin", ("userName", "admin"), ("password", Staff.Password)),
            StringComparison.Ordinal
        );
        using var band = RawMqttClient.Connect(restored.Api.MqttPort, school.Band);
        band.Publish("saito/band/ticker", "99");
        Assert.Equal(99, (await restored.Api.ReadingsAsync("device=band&channel=hr"))[^1].Value);
    }

    [Fact]
    public async Task OnSqlServerTheFileHoldsTheRestAndFitsADatabaseThatWentOn()
    {
        using var backend = new Backend(Backend.SqlServer);
        List<Reading> readings;
        using (var saito = await SaitoProcess.StartAsync(backend.Folder.Path, backend.Arguments))
        {
            using var band = RawMqttClient.Connect(saito.Api.MqttPort, await saito.Api.AddDeviceAsync("band"));
            band.Publish("saito/band", """{"ts":"2026-01-01T00:00:00Z","hz":1,"hr":[70,71]}""");
            await saito.Api.JobEndAsync(await saito.Api.StartJobAsync());
            Assert.Contains(
                "not in this file",
                (
                    await Child.RunAsync(
                        SaitoProcess.Program,
                        "backup",
                        _folder["school.zip"],
                        "--data",
                        backend.Folder.Path
                    )
                ).Output,
                StringComparison.Ordinal
            );
            band.Publish("saito/band", """{"ts":"2026-01-02T00:00:00Z","hz":1,"hr":[72,73]}""");
            await saito.Api.JobEndAsync(await saito.Api.StartJobAsync());
            readings = await saito.Api.ReadingsAsync();
        }

        Assert.Contains(
            "--sql-server",
            (
                await Child.RunAsync(SaitoProcess.Program, "restore", _folder["school.zip"], "--data", _folder["new"])
            ).Output,
            StringComparison.Ordinal
        );

        using var restored = await SaitoProcess.StartAsync(_folder["new"], backend.Arguments);
        await Wait.UntilAsync(async () =>
            (await restored.Api.GetAsync("/api/archive/jobs"))[0] is { } job
            && ((string?)job["kind"], (string?)job["state"]) == ("reconcile", "done")
        );
        Assert.Equal(readings, await restored.Api.ReadingsAsync());
        Assert.Equal(readings, ArchiveText.Readings(_folder["new/archive"]));
    }

    [Fact]
    public async Task NothingIsOverwrittenAndACutBackupChangesNothing()
    {
        (await SaitoProcess.StartAsync(_folder["data"])).Dispose();
        Assert.Equal(
            0,
            (
                await Child.RunAsync(SaitoProcess.Program, "backup", _folder["school.zip"], "--data", _folder["data"])
            ).ExitCode
        );
        File.WriteAllBytes(_folder["cut.zip"], File.ReadAllBytes(_folder["school.zip"])[..^1]);

        await RefusesAsync("a name that no file has", "backup", _folder["school.zip"], "--data", _folder["data"]);
        await RefusesAsync(
            "The archive is not at",
            "backup",
            _folder["partial.zip"],
            "--data",
            _folder["data"],
            "--archive",
            _folder["unmounted"]
        );
        await RefusesAsync("overwrites nothing", "restore", _folder["school.zip"], "--data", _folder["data"]);
        await RefusesAsync("cut short", "restore", _folder["cut.zip"], "--data", _folder["new"]);

        Assert.Equal(
            ["cut.zip", "data", "partial.zip", "school.zip"],
            Directory.GetFileSystemEntries(_folder.Path).Select(Path.GetFileName).Order()
        );

        static async Task RefusesAsync(string why, params string[] arguments)
        {
            var (exitCode, _, errors) = await Child.RunAsync(SaitoProcess.Program, arguments);
            Assert.Equal(1, exitCode);
            Assert.Contains(why, errors, StringComparison.Ordinal);
        }
    }
}
