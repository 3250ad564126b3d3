using System.Diagnostics;
using Saito.Storage;

namespace Saito.EndToEnd.Tests.Faults;

public sealed class SoakTests
{
    private static readonly int Devices = Setting("SAITO_SOAK_DEVICES", 100);
    private static readonly TimeSpan Length = TimeSpan.FromMinutes(Setting("SAITO_SOAK_MINUTES", 30));
    private static readonly string[] Gauges =
    [
        "process_working_set_bytes",
        "process_open_handles",
        "process_num_threads",
        "saito_journal_bytes",
    ];

    /// <summary>
    /// Each device sends 1,000 readings a second, and reconnects twice a minute. A class is watched, and archive jobs
    /// follow one another.
    /// </summary>
    [Fact]
    public async Task MemoryHandlesAndTheJournalStayFlat()
    {
        Assert.SkipUnless(FaultRun.IsLong, "The soak has only a long form. Set SAITO_FAULTS=long.");
        using var site = new TestInstallation();
        SampleClass.Create(site.Data, "band");
        using var saito = await SaitoProcess.StartAsync(site.Data, [.. site.Options, "--archive-table-mb", "500"]);
        site.Ledger = new Ledger(
            await saito.Api.AddDevicesAsync(Devices),
            TimeProvider.System.UnixNow(),
            step: 20_000,
            20
        );
        var watch = Stopwatch.StartNew();
        var samples = new List<double[]>();
        var jobs = new List<string> { await saito.Api.StartJobAsync() };
        while (watch.Elapsed < Length)
        {
            await using var live = await saito.Api.Http.GetStreamAsync($"/api/classes/{SampleClass.Id}/live");
            _ = live.CopyToAsync(Stream.Null);
            Assert.True(await site.UnderLoadAsync(saito.Api, perSecond: 50, meanwhile: async () =>
                {
                    for (var sample = 0; sample < 6; sample++)
                    {
                        await Task.Delay(5_000);
                        var metrics = await saito.Api.MetricsAsync();
                        samples.Add([.. Gauges.Select(gauge => metrics[gauge])]);
                    }
                }));
            var state = (string?)(await saito.Api.GetAsync(jobs[^1]))["state"];
            if (state is not ("queued" or "running"))
            {
                Assert.Equal("done", state);
                jobs.Add(await saito.Api.StartJobAsync());
            }

            TestInstallation.Log(
                $"{watch.Elapsed.TotalMinutes:F1} min, {site.Ledger.Acknowledged:N0} readings, {jobs.Count} jobs, "
                    + string.Join(", ", Gauges.Zip(samples[^1], (gauge, value) => $"{gauge} {value:N0}"))
            );
        }

        var thirds = Gauges
            .Select(
                (_, gauge) =>
                    samples
                        .Chunk((samples.Count + 2) / 3)
                        .Select(third => third.Select(sample => sample[gauge]).Order().ToList())
                        .ToList()
            )
            .ToList();
        foreach (var (gauge, values) in Gauges.Zip(thirds))
        {
            TestInstallation.Log(
                $"{gauge}, median and most in each third: "
                    + string.Join("; ", values.Select(third => $"{third[third.Count / 2]:N0}, {third[^1]:N0}"))
            );
        }

        var audit = await site.AuditAsync(saito.Api);
        TestInstallation.Log(audit.ToString());
        Assert.Equal(new Audit(site.Ledger.Acknowledged, Lost: 0, Doubled: 0, Wrong: 0), audit);
        Assert.All(thirds, values => Assert.InRange(values[^1][values[^1].Count / 2], 0, 1.2 * values[0][^1]));
    }

    private static int Setting(string name, int usual) =>
        Environment.GetEnvironmentVariable(name) is { } text ? int.Parse(text, null) : usual;
}
