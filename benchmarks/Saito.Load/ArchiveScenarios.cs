using System.Diagnostics;
using Saito.Harness;
using Saito.Storage;
using Saito.Storage.Database;

namespace Saito.Load;

internal static class ArchiveScenarios
{
    private const int StudyRows = 16_000_000;

    /// <summary>The original study's 16 million rows, archived alone and then again during a class.</summary>
    public static async Task JobAsync(Report report)
    {
        var bare = BareInsert.BestRate(report.Duration);
        Report.Figure("SQLite's bare bulk insert", bare, "rows/s");
        using var folder = new Scratch();
        Fill(folder.Path, days: 2, devices: 16, rowsPerSeries: StudyRows / 320, step: 144_000);
        using var saito = await SaitoProcess.StartAsync(folder.Path);

        var rate = await ArchiveAsync(saito.Api, "2026-01-02", StudyRows);
        Report.Figure("Archiving 16 million rows", rate, "rows/s");
        report.AtLeast("Archiving against the bare insert", rate / bare, 0.2, "x");
        report.AtMost("Peak memory", saito.Child.PeakMemoryBytes / 1e6, 400, "MB");

        using var publishers = new Publishers(
            saito.Api.MqttPort,
            await saito.Api.AddDevicesAsync(ClassScenarios.Devices, "live")
        );
        var workload = new Workload(5, TimeProvider.System.UnixNow() - (UnixTime.Day / 2));
        await P99Async(() => Task.Delay(report.Duration / 2));
        var quiet = await P99Async(() => Task.Delay(report.Duration * 2));
        var busy = await P99Async(async () => rate = await ArchiveAsync(saito.Api, "2026-01-03", StudyRows));
        Report.Figure("p99 acknowledgement of a class at ten times the real rate", quiet, "ms");
        Report.Figure("The same while 16 million rows are archived", busy, "ms");
        Report.Figure("Archiving during the class", rate, "rows/s");
        report.AtMost("p99 during the job against p99 without", busy / quiet, 2, "x");
        Report.Check(await saito.Api.CountRowsAsync("/api/readings?to=2026-01-03"), 2 * StudyRows, "Rows read back");
        Report.Check(
            (await saito.Api.SettleAsync()).Stored,
            publishers.Acknowledged.Sum() * workload.ReadingsPerMessage,
            "The class's readings"
        );

        Task<double> P99Async(Func<Task> meanwhile) =>
            ClassScenarios.P99Async(publishers, workload.Write, 10, meanwhile);
    }

    /// <summary>One student's two hours from the text, with a day and then with half a year in the archive.</summary>
    public static async Task HistoryAsync(Report report)
    {
        const int Days = 180;
        const int RowsPerSeries = 41_760;
        using var folder = new Scratch();
        Fill(folder.Path, Days, devices: 1, RowsPerSeries, step: 172_413);
        using var saito = await SaitoProcess.StartAsync(folder.Path, "--archive-table-days", "0");
        foreach (
            var (before, days, day) in new[] { ("2026-01-02", 1, "2026-01-01"), ("2027-01-01", Days - 1, "2026-03-15") }
        )
        {
            await ArchiveAsync(saito.Api, before, 20L * days * RowsPerSeries);
            var route = $"/api/readings?device=old-0&from={day}T00:00:00Z&to={day}T02:00:00Z";
            var time = await CallScenarios.MedianAsync(async () =>
                Report.Check(await saito.Api.CountRowsAsync(route), 20 * RowsPerSeries, "Rows read back")
            );
            report.AtMost(
                $"One student's two hours ({20 * RowsPerSeries:N0} rows), archived up to {before}",
                time,
                1000,
                "ms"
            );
        }

        Report.Figure("Rows in that archive", (double)(await saito.Api.GetAsync("/api/archive"))["rows"]!, "");
        await TextSizeAsync(report);
    }

    private static async Task TextSizeAsync(Report report)
    {
        if (!Directory.Exists(Repository.Recordings))
        {
            Console.WriteLine($"  {Repository.NoRecordings}");
            return;
        }

        using var folder = new Scratch();
        var recordings = Recording.Empatica().ToList();
        using (var store = new Store(new StoreOptions { DataFolder = folder.Path }))
        {
            var keys = store.Series.Resolve([
                .. recordings.Select(recording => new Storage.Catalog.SeriesName(recording.Device, recording.Channel)),
            ]);
            store.Hot.Readings.TryInsert([
                .. keys.Zip(recordings, (key, recording) =>
                    new Run<double>(
                        key,
                        recording.Readings.Select(row => new Sample<double>(row.Time, row.Value)).ToArray()
                    )
                ),
            ]);
        }

        using var saito = await SaitoProcess.StartAsync(folder.Path, "--archive-table-days", "0");
        var rows = recordings.Sum(recording => recording.Values.Length);
        await ArchiveAsync(saito.Api, "2100-01-01", rows);
        report.AtMost(
            "Text and manifests of the Empatica recordings",
            (double)Scratch.SizeOf(folder["archive"], "part-*") / rows,
            8,
            "bytes a reading"
        );
    }

    private static async Task<double> ArchiveAsync(Api api, string before, long rows)
    {
        var watch = Stopwatch.StartNew();
        var job = await api.JobEndAsync(await api.StartJobAsync(before));
        Report.Check(
            (string?)job["state"] == "done" ? (long)job["rows"]! : -1,
            rows,
            $"Rows archived by {job.ToJsonString()}"
        );
        return rows / watch.Elapsed.TotalSeconds;
    }

    /// <summary>
    /// Fills a database in batches across all series, as the writer does, with uneven times and without MQTT's wait.
    /// </summary>
    public static void Fill(string folder, int days, int devices, int rowsPerSeries, long step)
    {
        using var store = new Store(new StoreOptions { DataFolder = folder });
        var keys = store.Series.Resolve([
            .. Enumerable
                .Range(0, devices)
                .SelectMany(device =>
                    Workload.Channels.Select(channel => new Storage.Catalog.SeriesName($"old-{device}", channel))
                ),
        ]);
        var random = new Random(1);
        for (var day = 0; day < days; day++)
        {
            foreach (var moments in Enumerable.Range(0, rowsPerSeries).Chunk(320_000 / keys.Length))
            {
                Sample<double> SampleOf(int moment) =>
                    new(
                        Workload.Start + (day * UnixTime.Day) + (moment * step / 1000 * 1000) + (random.Next(4) * 1000),
                        Workload.Value(0, random.Next())
                    );
                Report.Check(
                    store.Hot.Readings.TryInsert([
                        .. keys.Select(key => new Run<double>(key, Array.ConvertAll(moments, SampleOf))),
                    ])
                        ? 1
                        : 0,
                    1,
                    "Batches inserted"
                );
            }
        }
    }
}
