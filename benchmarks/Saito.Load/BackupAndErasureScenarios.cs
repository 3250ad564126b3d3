using System.Diagnostics;
using System.IO.Compression;
using Saito.Harness;
using Saito.Storage;
using Saito.Storage.Database;
using Saito.Storage.School;

namespace Saito.Load;

/// <summary>Backup, restore, export and erasure, with a month's lessons and then with a school year's.</summary>
internal static class BackupAndErasureScenarios
{
    private const int Students = 16;
    private const int RowsPerSeries = 250;
    private const int RowsPerStudentDay = 20 * RowsPerSeries;

    public static async Task AllAsync(Report report)
    {
        var month = await MeasureAsync(days: 18);
        var year = await MeasureAsync(days: 180);
        foreach (var (work, cost) in year)
        {
            report.AtMost($"{work}: processor time at ten times the size", cost / month[work], 12, "x");
        }
    }

    private static async Task<Dictionary<string, double>> MeasureAsync(int days)
    {
        using var folder = new Scratch();
        var data = Directory.CreateDirectory(folder["data"]).FullName;
        var rows = (long)days * Students * RowsPerStudentDay;
        var costs = new Dictionary<string, double>();
        ArchiveScenarios.Fill(data, days, Students, RowsPerSeries, step: UnixTime.Second);
        Enrol(data, days);
        using (var filling = await SaitoProcess.StartAsync(data))
        {
            await filling.Api.JobEndAsync(
                await filling.Api.StartJobAsync(
                    $"{UnixTime.ToDateTime(Workload.Start + ((days - 2) * UnixTime.Day)):O}"
                )
            );
        }

        Console.WriteLine($"  {days} days, {rows:N0} readings");
        using var saito = await SaitoProcess.StartAsync(data);
        await CommandAsync("Backup", "backup", folder["school.zip"], "--data", data);
        Report.Figure("The backup", new FileInfo(folder["school.zip"]).Length / 1e6, "MB");
        await CommandAsync("Restore", "restore", folder["school.zip"], "--data", folder["new"]);
        await CallAsync("Export", async () =>
        {
            using var zip = new ZipArchive(
                new MemoryStream(await saito.Api.Http.GetByteArrayAsync("/api/students/1/export"))
            );
            Report.Check(
                new StreamReader(zip.GetEntry("readings.csv")!.Open()).ReadToEnd().Count('\n') - 1,
                days * RowsPerStudentDay,
                "Rows exported"
            );
        });
        await CallAsync("Erasure", async () =>
        {
            using var started = await saito.Api.Http.DeleteAsync("/api/students/1");
            var job = $"{started.Headers.Location}";
            while ((string?)(await saito.Api.GetAsync(job))["state"] is "queued" or "running")
            {
                await Task.Delay(250);
            }
        });
        Report.Check(
            await saito.Api.CountRowsAsync("/api/readings?channel=hr"),
            days * (Students - 1) * RowsPerSeries,
            "Heart rates left"
        );
        return costs;

        async Task CallAsync(string work, Func<Task> call)
        {
            var watch = Stopwatch.StartNew();
            var before = saito.Child.ProcessorTime;
            await call();
            Show(work, watch.Elapsed, saito.Child.ProcessorTime - before, saito.Child.PeakMemoryBytes);
        }

        async Task CommandAsync(string work, params string[] arguments)
        {
            var watch = Stopwatch.StartNew();
            var used = (Time: TimeSpan.Zero, Bytes: 0L);
            using var child = new Child(SaitoProcess.Program, arguments);
            for (; !child.HasExited; await Task.Delay(10))
            {
                try
                {
                    used = (child.ProcessorTime, Math.Max(used.Bytes, child.PeakMemoryBytes));
                }
                catch (Exception error)
                    when (error is InvalidOperationException or System.ComponentModel.Win32Exception)
                {
                    // It has just ended, and the last sample stands.
                }
            }

            Report.Check(await child.ExitAsync(), 0, child.Errors);
            Show(work, watch.Elapsed, used.Time, used.Bytes);
        }

        void Show(string work, TimeSpan elapsed, TimeSpan processor, long peakBytes)
        {
            costs[work] = processor.TotalSeconds;
            var details = $"s, {processor.TotalSeconds:0.0} s of processor time, peak memory {peakBytes / 1e6:0} MB";
            Report.Figure(work, elapsed.TotalSeconds, details);
        }
    }

    /// <summary>The bands change hands each day, so an erasure touches every one of them.</summary>
    private static void Enrol(string data, int days)
    {
        using var store = new Store(new StoreOptions { DataFolder = data });
        new Classroom.School(store).ChangeRoster(
            (_, change) =>
            {
                change.Save(Enumerable.Range(1, Students).Select(id => new Person { Id = id, Name = $"Student {id}" }));
                change.Add(
                    from day in Enumerable.Range(0, days)
                    from id in Enumerable.Range(1, Students)
                    let start = Workload.Start + (day * UnixTime.Day)
                    select new Assignment
                    {
                        Device = $"old-{(id + day) % Students}",
                        StudentId = id,
                        ClassId = 1,
                        FromTime = start,
                        ToTime = start + (60 * UnixTime.Minute),
                    }
                );
            }
        );
    }
}
