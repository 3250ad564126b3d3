using System.Diagnostics;
using Saito.Harness;

namespace Saito.Load;

/// <summary>Readings a second, from the first message to a new server until the last row is committed.</summary>
internal static class IngestScenarios
{
    private const int Megabyte = 1_000_000;

    public static async Task ForwardingAsync(Report report)
    {
        var mosquitto = await Mosquitto.BestRateAsync(16, 64, report.Duration / 2);
        Report.Figure("Mosquitto forwarding, 16 connections x 64 in flight", mosquitto, "messages/s");
        var saito = await RateAsync(report, "Saito storing, 16 x 64, one reading a message", 16, 64, 1);
        report.AtLeast("Saito against Mosquitto, 16 x 64", saito / mosquitto, 3, "x");

        mosquitto = await Mosquitto.BestRateAsync(320, 1, report.Duration / 2);
        Report.Figure("Mosquitto forwarding, 320 x 1", mosquitto, "messages/s");
        Report.Figure("Saito against Mosquitto, 320 x 1", await RateAsync(report, "Saito storing, 320 x 1", 320, 1, 1) / mosquitto, "x");
    }

    public static async Task BulkAsync(Report report)
    {
        var bare = BareInsert.BestRate(report.Duration);
        Report.Figure("SQLite's bare bulk insert", bare, "rows/s");
        var natural = await RateAsync(report, "Saito storing, 20 readings a message", 16, 64, 20);
        report.AtLeast("Saito against the bare insert", natural / bare, 0.5, "x");
        Report.Figure("GUID key against natural key", await RateAsync(report, "The same with --key guid", 16, 64, 20, null, "--key", "guid") / natural, "x");
    }

    /// <summary>The measurement behind the defaults of --writers. It includes SQL Server if SAITO_TEST_SQLSERVER names one.</summary>
    public static async Task WritersAsync(Report report)
    {
        foreach (var writers in new[] { "1", "2", "4" })
        {
            await RateAsync(report, $"Embedded, --writers {writers}", 16, 64, 20, null, "--writers", writers);
        }

        if (SqlServerDatabase.Server is null)
        {
            Console.WriteLine($"  {SqlServerDatabase.Absent}");
            return;
        }

        using (var database = new SqlServerDatabase())
        {
            Report.Figure("SQL Server's bare SqlBulkCopy, one connection", BareInsert.Rate(64_000, report.Duration, database.ConnectionString), "rows/s");
        }

        foreach (var writers in new[] { "1", "2", "4", "8" })
        {
            using var database = new SqlServerDatabase();
            await RateAsync(report, $"SQL Server, --writers {writers}", 16, 64, 20, TimeSpan.FromSeconds(1), "--writers", writers, "--sql-server", database.ConnectionString);
        }
    }

    /// <summary>Sends for a while, waits until all is committed, and checks the counts.</summary>
    public static async Task<long> SendAsync(Api api, IEnumerable<Account> accounts, Workload workload, int window, TimeSpan duration)
    {
        var before = await api.StatsAsync();
        using var publishers = new Publishers(api.MqttPort, accounts);
        using var stop = new CancellationTokenSource(duration);
        Report.Check(publishers.Run(workload.Write, window, stop.Token) ? 0 : 1, 0, "Broken connections");
        var readings = publishers.Acknowledged.Sum() * workload.ReadingsPerMessage;
        while ((await api.StatsAsync()).Waiting > 1_000_000)
        {
            await Task.Delay(100);
        }

        Report.Check((await api.SettleAsync()).Stored - before.Stored, readings, "Readings stored");
        return readings;
    }

    private static async Task<double> RateAsync(Report report, string what, int connections, int window, int readings, TimeSpan? duration = null, params string[] options)
    {
        using var folder = new Scratch();
        using var saito = await SaitoProcess.StartAsync(folder.Path, options);
        var accounts = await saito.Api.AddDevicesAsync(connections);
        var (watch, idle) = (Stopwatch.StartNew(), saito.Child.ProcessorTime);
        var stored = await SendAsync(saito.Api, accounts, new Workload(readings), window, duration ?? report.Duration);
        var rate = stored / watch.Elapsed.TotalSeconds;
        var cost = (saito.Child.ProcessorTime - idle).TotalMicroseconds / stored;
        Report.Figure(what, rate, $"readings/s ({cost:F2} µs of processor each, {saito.Child.PeakMemoryBytes / Megabyte} MB)");
        Report.Check(await saito.Api.CountRowsAsync("/api/readings"), stored, "Rows read back");
        return rate;
    }
}
