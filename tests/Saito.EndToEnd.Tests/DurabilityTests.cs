using System.Net;
using Microsoft.Data.Sqlite;
using MQTTnet.Protocol;
using Saito.EndToEnd.Tests.Support;
using Saito.Pipeline;

namespace Saito.EndToEnd.Tests;

/// <summary>The promise: what was acknowledged is in the database, once.</summary>
public sealed class DurabilityTests
{
    public static TheoryData<string> Backends => Backend.All;

    [Theory]
    [MemberData(nameof(Backends))]
    public async Task KillsUnderLoadAndDuringRecoveryLoseAndDoubleNothing(string name)
    {
        using var backend = new Backend(name);
        var random = new Random(31);
        var ledger = new HashSet<Reading>();
        List<Account>? devices = null;
        for (var round = 0; round < 5; round++)
        {
            using (var starting = SaitoProcess.Launch(backend.Folder.Path, backend.Arguments))
            {
                await Task.Delay(random.Next(1200));
            }

            using var saito = await SaitoProcess.StartAsync(backend.Folder.Path, [.. backend.Arguments, "--writers", "3", "--journal-cap-mb", "2"]);
            devices ??= await saito.Api.AddDevicesAsync(4);
            await Wait.UntilAsync(async () => (await saito.Api.Http.GetAsync("/healthz")).IsSuccessStatusCode);

            // Rounds overlap in time, so some readings are also sent twice.
            var workload = new Workload(round % 2 == 0 ? 1 : 20, Workload.Start + (round / 2 * 1000));
            using var publishers = new Publishers(saito.Api.MqttPort, devices);
            var sending = Blocking.Run(() => publishers.Run(workload.Write, 32, CancellationToken.None));
            var killAt = random.Next(500, 60_000) / workload.ReadingsPerMessage;
            await Wait.UntilAsync(() => publishers.Acknowledged.Sum() >= killAt);
            saito.Child.Kill();
            await sending;
            ledger.UnionWith(Acknowledged(publishers, devices, workload));
        }

        using var last = await SaitoProcess.StartAsync(backend.Folder.Path, backend.Arguments);
        await AssertHoldsAsync(last.Api, backend, ledger);
    }

    [Fact]
    public async Task AStopSignalUnderLoadEndsCleanlyWithAllStored()
    {
        using var backend = new Backend(Backend.Sqlite);
        using var saito = await SaitoProcess.StartAsync(backend.Folder.Path);
        var devices = await saito.Api.AddDevicesAsync(4);
        using var idle = Peer.Connect(saito.Api.MqttPort, devices[0]);
        using var publishers = new Publishers(saito.Api.MqttPort, devices);
        var sending = Blocking.Run(() => publishers.Run(new Workload(1).Write, 32, CancellationToken.None));
        await Wait.UntilAsync(() => publishers.Acknowledged.Sum() > 5_000);

        Assert.Equal(0, await saito.Child.StopAsync());

        await sending;
        idle.ExpectDisconnect(MqttDisconnectReasonCode.ServerShuttingDown);
        Assert.InRange(backend.CountRows("Readings") - publishers.Acknowledged.Sum(), 0, 4 * 32);
    }

    [Fact]
    public async Task WithTheDatabaseLockedTheJournalFillsPushesBackAndCatchesUp()
    {
        using var backend = new Backend(Backend.Sqlite);
        using var saito = await SaitoProcess.StartAsync(backend.Folder.Path, "--journal-cap-mb", "2");
        var (devices, workload) = (await saito.Api.AddDevicesAsync(4), new Workload(20));
        using var publishers = new Publishers(saito.Api.MqttPort, devices);
        using var stop = new CancellationTokenSource(Wait.Patience);
        Task<bool> sending;
        using (var locker = new SqliteConnection($"Data Source={backend.Folder["saito.db"]};Pooling=False"))
        {
            locker.Open();
            using var transaction = locker.BeginTransaction();
            sending = Blocking.Run(() => publishers.Run(workload.Write, 32, stop.Token));
            await Wait.UntilAsync(() => saito.Child.Output.Contains("Another program has locked", StringComparison.Ordinal));
            await Wait.UntilAsync(async () => (await saito.Api.Http.GetAsync("/healthz")).StatusCode == HttpStatusCode.ServiceUnavailable);
            await Task.Delay(300);

            var stats = await saito.Api.StatsAsync();
            Assert.Equal((0, stats.Received), (stats.Stored, stats.Waiting));
            Assert.InRange(Scratch.SizeOf(backend.Folder["journal"]), 2 << 20, 4 << 20);
            using var late = Peer.Connect(saito.Api.MqttPort, devices[0]);
            Assert.Equal(MqttConnectReasonCode.ServerBusy, late.Welcome.ReasonCode);
            await stop.CancelAsync();
        }

        Assert.True(await sending);
        await AssertHoldsAsync(saito.Api, backend, [.. Acknowledged(publishers, devices, workload)]);
    }

    [Fact]
    public async Task WithSqlServerAwaySaitoAcceptsEvenAcrossARestartAndCatchesUp()
    {
        using var backend = new Backend(Backend.SqlServer);
        using var cable = new Relay(backend.Database!.ConnectionString);
        var ledger = new HashSet<Reading>();
        List<Account> devices;
        using (var saito = await SaitoProcess.StartAsync(backend.Folder.Path, "--sql-server", cable.ConnectionString))
        {
            devices = await saito.Api.AddDevicesAsync(4);
            await Wait.UntilAsync(() => File.ReadAllText(backend.Folder["devices.v1.json"]).Contains(devices[^1].Name, StringComparison.Ordinal));
            await SendAsync(saito.Api, new Workload(20), async () =>
            {
                await Wait.UntilAsync(async () => (await saito.Api.StatsAsync()).Stored > 0);
                cable.Cut();
                await Wait.UntilAsync(() => saito.Child.Output.Contains("Writing to the database is failing", StringComparison.Ordinal));
            });
        }

        using var restarted = await SaitoProcess.StartAsync(backend.Folder.Path, "--sql-server", cable.ConnectionString);
        using (var peer = Peer.Connect(restarted.Api.MqttPort, devices[0]))
        {
            peer.Publish($"saito/{devices[0].Name}", """{"ts":1790000000,"first_seen_in_the_outage":1}""");
            ledger.Add(new Reading(1_790_000_000_000_000, devices[0].Name, "first_seen_in_the_outage", 1));
        }

        Assert.True((await restarted.Api.Http.GetAsync("/healthz")).IsSuccessStatusCode);
        Assert.Equal(HttpStatusCode.ServiceUnavailable, (await restarted.Api.Http.GetAsync("/api/readings")).StatusCode);
        Assert.True((await restarted.Api.StatsAsync()).Waiting > 1);
        cable.Mend();
        await AssertHoldsAsync(restarted.Api, backend, ledger);

        async Task SendAsync(Api api, Workload workload, Func<Task> meanwhile)
        {
            using var publishers = new Publishers(api.MqttPort, devices);
            using var stop = new CancellationTokenSource(Wait.Patience);
            var sending = Blocking.Run(() => publishers.Run(workload.Write, 32, stop.Token, perSecond: 100));
            await meanwhile();
            await stop.CancelAsync();
            Assert.True(await sending);
            ledger.UnionWith(Acknowledged(publishers, devices, workload));
        }
    }

    private static IEnumerable<Reading> Acknowledged(Publishers publishers, List<Account> devices, Workload workload) =>
        publishers.Acknowledged.SelectMany((messages, connection) =>
            Enumerable.Range(0, (int)messages * workload.ReadingsPerMessage).Select(reading => workload.ReadingOf(devices[connection].Name, connection, reading)));

    private static async Task AssertHoldsAsync(Api api, Backend backend, HashSet<Reading> ledger)
    {
        Assert.Equal(0, (await api.SettleAsync()).Rejected);
        var stored = await api.ReadingsAsync();
        Assert.NotEmpty(ledger);
        Assert.Empty(ledger.Except(stored));
        Assert.Equal(backend.CountRows("Readings"), stored.DistinctBy(reading => reading with { Value = 0 }).Count());
        Assert.Empty((await api.GetAsync("/api/rejects")).AsArray());
    }
}
