using Microsoft.Data.Sqlite;
using Saito.Harness;

namespace Saito.Load;

internal static class MemoryScenarios
{
    /// <summary>
    /// Floods a server whose database is locked until the journal is at its cap, then goes on flooding while it catches
    /// up.
    /// </summary>
    public static async Task OverloadAndOutageAsync(Report report)
    {
        using var folder = new Scratch();
        using var saito = await SaitoProcess.StartAsync(folder.Path, "--journal-cap-mb", "1024");
        using var publishers = new Publishers(saito.Api.MqttPort, await saito.Api.AddDevicesAsync(320));
        using var stop = new CancellationTokenSource(TimeSpan.FromMinutes(10));
        var workload = new Workload(20);
        Task<bool> flood;
        using (var locker = new SqliteConnection($"Data Source={folder["saito.db"]};Pooling=False"))
        {
            locker.Open();
            using var transaction = locker.BeginTransaction();
            flood = Pipeline.DedicatedThread.Run(() => publishers.Run(workload.Write, 256, stop.Token));
            await Wait.UntilAsync(async () => !(await saito.Api.Http.GetAsync("/healthz")).IsSuccessStatusCode);
            await Task.Delay(report.Duration);
            Report.Figure(
                "Waiting in a full journal of 1 GiB, with the database unavailable",
                (await saito.Api.StatsAsync()).Waiting,
                "readings"
            );
            report.AtMost("Peak memory in the outage", saito.Child.PeakMemoryBytes / 1e6, 400, "MB");
        }

        stop.CancelAfter(report.Duration * 3);
        Report.Check(await flood ? 0 : 1, 0, "Broken connections");
        var sent = publishers.Acknowledged.Sum() * workload.ReadingsPerMessage;
        Report.Check((await saito.Api.SettleAsync()).Stored, sent, "Readings stored");
        Report.Check(await saito.Api.CountRowsAsync("/api/readings"), sent, "Rows read back");
        report.AtMost(
            $"Peak memory after overload, catching up and exporting {sent:N0} rows",
            saito.Child.PeakMemoryBytes / 1e6,
            400,
            "MB"
        );
    }
}
