using System.Globalization;
using MQTTnet.Protocol;
using Saito.EndToEnd.Tests.Support;

namespace Saito.EndToEnd.Tests.Faults;

public sealed class ProcessFaultTests
{
    [Fact]
    public async Task AStopSignalUnderLoadEndsCleanlyWithAllStored()
    {
        using var site = new TestInstallation();
        for (var stops = 0; stops < FaultRun.Size(1, 20); stops++)
        {
            using var saito = await site.StartAsync();
            using var idle = RawMqttClient.Connect(saito.Api.MqttPort, site.Ledger.Devices[0]);
            await site.UnderLoadAsync(saito.Api, perSecond: 2_000, meanwhile: async () =>
            {
                await site.AcknowledgedAsync(20_000);
                await saito.Api.StartJobAsync();
                Assert.Equal(0, await saito.Child.StopAsync());
            });
            idle.ExpectDisconnect(MqttDisconnectReasonCode.ServerShuttingDown);

            // The database and the archive must have it all.
            Directory.Delete(site.Journal, recursive: true);
        }

        using var last = await site.StartAsync();
        await site.AssertKeptAsync(last.Api);
    }

    [Fact]
    public async Task OfTwoServersOnOneFolderOneStopsAndDisturbsNothing()
    {
        for (var round = 0; round < FaultRun.Size(1, 30); round++)
        {
            using var site = new TestInstallation();
            using var one = SaitoProcess.Launch(site.Data, site.Options);
            using var other = SaitoProcess.Launch(site.Data, site.Options);
            await Wait.UntilAsync(() => one.HasExited || other.HasExited);
            var (loser, winner) = one.HasExited ? (one, other) : (other, one);
            await AssertRefusedAsync(loser);
            await Wait.UntilAsync(() => SaitoProcess.IsReady(winner) || winner.HasExited);
            Assert.False(winner.HasExited, winner.Errors);

            using var api = new Api(site.Data);
            await site.EnsureDevicesAsync(api);
            Assert.True(await site.UnderLoadAsync(api, async () =>
                {
                    using var late = SaitoProcess.Launch(site.Data, site.Options);
                    await AssertRefusedAsync(late);
                }));
            using var found = new Api(site.Data);
            await site.AssertKeptAsync(found);
        }

        static async Task AssertRefusedAsync(Child child)
        {
            Assert.Equal(1, await child.ExitAsync());
            Assert.StartsWith("saito: Another Saito server is using", child.Errors, StringComparison.Ordinal);
        }
    }

    [Fact]
    public async Task AfterTheClockStepsBackAnHourReadingsAreKeptAndAlertsStillFire()
    {
        var faketime = Directory.Exists("/usr/lib")
            ? Directory
                .GetDirectories("/usr/lib")
                .Select(folder => $"{folder}/faketime/libfaketime.so.1")
                .FirstOrDefault(File.Exists)
            : null;
        Assert.SkipWhen(
            faketime is null,
            "Debian's libfaketime, which sets the clock of one process, is not installed."
        );
        using var site = new TestInstallation();
        var clock = site.Backend.Folder["clock"];
        await File.WriteAllTextAsync(clock, "+0");
        var accounts = site.CreateClass();
        Dictionary<string, string> environment = new()
        {
            ["LD_PRELOAD"] = faketime!,
            ["FAKETIME_TIMESTAMP_FILE"] = clock,
            ["FAKETIME_CACHE_DURATION"] = "1",
            ["FAKETIME_DONT_FAKE_MONOTONIC"] = "1",
            ["FAKETIME_FORCE_MONOTONIC_FIX"] = "0",
        };
        using var saito = await SaitoProcess.ReadyAsync(
            SaitoProcess.Launch(site.Data, environment, site.Options),
            site.Data
        );
        using var screen = await AlertScreen.OpenAsync(saito.Api);
        var bands = accounts[..2].ConvertAll(account => RawMqttClient.Connect(saito.Api.MqttPort, account));
        var sent = 0;
        await BeatAsync(80, () => Task.FromResult(sent == 5));

        Pipeline.Disk.Replace(clock, "-1h"u8);
        await BeatAsync(80, async () =>
            (await saito.Api.ReadingsAsync()).Exists(reading =>
                reading.Time < Storage.UnixTime.From(DateTimeOffset.UtcNow.AddMinutes(-50))
            )
        );
        await BeatAsync(200, () => Task.FromResult(screen.ShowsUrgent(0) && screen.ShowsUrgent(1)));

        var stats = await saito.Api.SettleAsync();
        Assert.Equal((2 * sent, 2 * sent), (stats.Received, stats.Stored));
        bands.ForEach(band => band.Dispose());

        // One band has no clock. The other's is right, so the server takes it to be an hour fast.
        Task BeatAsync(int rate, Func<Task<bool>> until) =>
            Wait.UntilAsync(async () =>
            {
                var value = (rate + (sent++ % 3)).ToString(CultureInfo.InvariantCulture);
                bands[0].Publish("saito/band-0/hr", value);
                bands[1]
                    .Publish(
                        "saito/band-1",
                        $$"""{"ts":{{DateTimeOffset.UtcNow.ToUnixTimeMilliseconds()}},"hr":{{value}}}"""
                    );
                await Task.Delay(100);
                return await until();
            });
    }
}
