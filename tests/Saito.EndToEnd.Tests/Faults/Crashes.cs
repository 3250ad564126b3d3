using System.Diagnostics;
using System.Net.Sockets;
using Saito.Harness.Disks;

namespace Saito.EndToEnd.Tests.Faults;

/// <summary>
/// Takes new sites, from an empty folder on, through lives that each end in a crash, and then checks them against their ledgers.
/// A life aims at a kind of work. Its crash is counted under what the server was then seen to be doing.
/// </summary>
internal sealed class Crashes(string store, bool losesPower)
{
    private const int LivesOfASite = 25;

    private readonly Random _random = FaultRun.NewRandom(TestInstallation.Say);
    private readonly SortedDictionary<string, int> _counts = [];
    private TimeSpan _startCost = TimeSpan.FromSeconds(0.5);
    private string _doing = "";

    private enum Aim
    {
        Migration,
        Ingestion,
        Recovery,
        Archiving,
    }

    public async Task RunAsync(int crashes)
    {
        var (watch, acknowledged) = (Stopwatch.StartNew(), 0L);
        for (var done = 0; done < crashes; )
        {
            using var site = new TestInstallation($"{store} {(done / LivesOfASite % 2 == 0 ? "natural" : "guid")}");
            var disk = losesPower ? site.Mount() : null;
            for (var life = 0; life < LivesOfASite && done < crashes; life++, done++)
            {
                await CrashAsync(site, disk, Choose(site, life));
            }

            using var last = await site.StartAsync();
            await site.AssertKeptAsync(last.Api);
            Assert.DoesNotContain(
                "failed",
                (await last.Api.GetAsync("/api/archive/jobs")).AsArray().Select(job => (string?)job!["state"])
            );
            acknowledged += site.Ledger.Acknowledged;
            TestInstallation.Say(
                $"{done} crashes, {acknowledged:N0} readings acknowledged and kept once, {watch.Elapsed.TotalMinutes:F1} min. {string.Join(", ", _counts.Select(count => $"{count.Key}: {count.Value}"))}"
            );
        }

        Assert.NotEqual(0, acknowledged);
    }

    // The server writes this file as soon as its schema is whole.
    private static bool IsMigrated(TestInstallation site) => File.Exists(Path.Combine(site.Data, "devices.v1.json"));

    private static bool HasDatabase(TestInstallation site) =>
        File.Exists(
            site.Backend.Database is null
                ? Path.Combine(site.Data, "saito.db")
                : Path.Combine(site.Journal, "checkpoint")
        );

    private Aim Choose(TestInstallation site, int life) =>
        life < FaultRun.Size(1, 5) && !IsMigrated(site) ? Aim.Migration
        : FaultRun.IsLong ? _random.GetItems([Aim.Ingestion, Aim.Recovery, Aim.Archiving], 1)[0]
        : (Aim)(1 + ((life + 2) % 3));

    private async Task CrashAsync(TestInstallation site, FaultyDisk? disk, Aim aim)
    {
        // Each life has choices of its own, so that where one ends does not change the next.
        var random = new Random(_random.Next());
        var (chance, ofNames, step) = (
            random.GetItems([0, 0.5, 0.9, double.NaN], 1)[0],
            random.Next(2) == 0,
            random.NextDouble()
        );
        var halted = new TaskCompletionSource<Task>();
        using (
            var child = SaitoProcess.Launch(
                site.Data,
                [.. site.Options, "--writers", $"{random.Next(1, 4)}", "--journal-cap-mb", "2"]
            )
        )
        {
            var living = LiveAsync(site, child, aim, random, () =>
                halted.SetResult(
                    disk?.HaltAt(1 + (int)(step * (ofNames ? 16 : 300)), ofNames) ?? Task.Delay(Timeout.Infinite)
                )
            );
            await Task.WhenAny(living, halted.Task.Unwrap());
            Assert.False(
                child.HasExited && !halted.Task.Unwrap().IsCompleted && !living.IsCompletedSuccessfully,
                child.Errors + child.Output
            );
            child.Kill();
            try
            {
                await living;
            }
            catch (Exception error)
                when (error is HttpRequestException or SocketException or IOException
                    && halted.Task.Unwrap().IsCompleted
                )
            {
                // The disk halted, and the server was killed, in the middle of a request.
            }

            _doing =
                !HasDatabase(site) ? "first start"
                : !IsMigrated(site) ? "migration"
                : _doing.StartsWith("Archive job", StringComparison.Ordinal)
                    ? child.Output.Contains(_doing, StringComparison.Ordinal) ? "ingestion"
                        : "archiving"
                : _doing;
        }

        Count(_doing);
        if (double.IsNaN(chance))
        {
            // A mere kill leaves unsynced changes for a later power cut to take from a server that has built on them.
            disk?.Resume();
        }
        else if (disk is not null)
        {
            disk.LosePower(random, chance);
            Count(chance == 0 ? "(power cuts that dropped all)" : "(power cuts that tore)");
        }
    }

    /// <summary>Kills the server at a random moment of the work aimed at, unless the disk, which it arms at that work's start, halts first.</summary>
    private async Task LiveAsync(TestInstallation site, Child child, Aim aim, Random random, Action arm)
    {
        _doing = "start and recovery";
        if (aim is Aim.Migration or Aim.Recovery)
        {
            arm();
            await UntilAsync(() => aim == Aim.Recovery || HasDatabase(site));

            // Processor time keeps the moments spread over a start however busy the machine is.
            var moment =
                aim == Aim.Migration
                    ? Cost() + (_startCost * random.NextDouble() / 7)
                    : _startCost * (0.4 + (0.7 * random.NextDouble()));
            await UntilAsync(() => Cost() >= moment || IsReady());
            Kill();
            return;
        }

        await UntilAsync(IsReady);
        Assert.False(child.HasExited, child.Errors + child.Output);
        _startCost = Cost();
        using var api = new Api(site.Data);
        await site.EnsureDevicesAsync(api);
        await Wait.UntilAsync(async () => (await api.Http.GetAsync("/healthz")).IsSuccessStatusCode);
        var wanted = site.Ledger.Acknowledged + random.Next(1, 30_000);
        _doing = "ingestion";
        await site.UnderLoadAsync(api, perSecond: 2_000, meanwhile: async () =>
        {
            await UntilAsync(() => site.Ledger.Acknowledged >= wanted);
            if (aim == Aim.Archiving)
            {
                await api.OpenCsvAsync("/api/readings?device=none");
                _doing = $"Archive job {(await api.StartJobAsync()).Split('/')[^1]} ended";
            }

            arm();
            var (moment, watch) = (
                Cost() + (_startCost * random.NextDouble() / (aim == Aim.Archiving ? 1.5 : 4)),
                Stopwatch.StartNew()
            );
            await UntilAsync(() => Cost() >= moment || watch.Elapsed.TotalSeconds > 3);
            Kill();
        });

        void Kill()
        {
            Assert.False(child.HasExited && !losesPower, child.Errors + child.Output);
            child.Kill();
        }

        bool IsReady() => SaitoProcess.IsReady(child);

        Task UntilAsync(Func<bool> condition) => Wait.UntilAsync(() => child.HasExited || condition());

        TimeSpan Cost()
        {
            try
            {
                return child.ProcessorTime;
            }
            catch (Exception error) when (error is InvalidOperationException or System.ComponentModel.Win32Exception)
            {
                return _startCost;
            }
        }
    }

    private void Count(string what) => _counts[what] = _counts.GetValueOrDefault(what) + 1;
}
