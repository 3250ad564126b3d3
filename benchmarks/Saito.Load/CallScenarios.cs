using System.Diagnostics;
using Saito.Harness;

namespace Saito.Load;

/// <summary>What a user waits for: start-up, routes and commands.</summary>
internal static class CallScenarios
{
    public static async Task TimeAsync(Report report)
    {
        using var folder = new Scratch();
        List<Account> accounts;
        using (var first = await SaitoProcess.StartAsync(folder.Path))
        {
            accounts = await first.Api.AddDevicesAsync(16);
            Report.Figure("Stored for the calls below", await IngestScenarios.SendAsync(first.Api, accounts, new Workload(20), 64, report.Duration / 2), "readings");
            await first.Child.StopAsync();
        }

        var watch = Stopwatch.StartNew();
        using var saito = await SaitoProcess.StartAsync(folder.Path);
        using (var publishers = new Publishers(saito.Api.MqttPort, accounts.Take(1)))
        {
            using var sent = new CancellationTokenSource();
            publishers.Run((connection, message, payload) => { sent.Cancel(); return new Workload(1).Write(connection, message, payload); }, 1, sent.Token);
            Report.Figure("Start to first acknowledgement", watch.Elapsed.TotalMilliseconds, "ms");
        }

        string[] routes =
        [
            "/api/stats", "/metrics", "/api/devices", "/api/rejects",
            "/api/readings?device=band-3&channel=hr&from=2026-01-01T00:00:10Z&to=2026-01-01T00:00:11Z", "/api/readings?device=band-3&bucket=10s",
        ];
        foreach (var route in routes)
        {
            Report.Figure($"GET {route[..Math.Min(route.Length, 60)]}", await MedianAsync(() => saito.Api.Http.GetByteArrayAsync(route)), "ms");
        }

        watch.Restart();
        Report.Figure("GET /api/readings, all, as CSV", await saito.Api.CountRowsAsync("/api/readings") / watch.Elapsed.TotalSeconds, "rows/s");
        Report.Figure("saito device list", await MedianAsync(() => Child.RunAsync(SaitoProcess.Program, "device", "list", "--data", folder.Path)), "ms");
        watch.Restart();
        await Child.RunAsync(SaitoProcess.Program, "export", "--data", folder.Path, "--output", folder["all.csv"]);
        var seconds = watch.Elapsed.TotalSeconds;
        Report.Figure("saito export, all", File.ReadLines(folder["all.csv"]).LongCount() / seconds, "rows/s");
    }

    public static async Task<double> MedianAsync(Func<Task> call)
    {
        var times = new List<double>();
        while (times.Count < 5)
        {
            var watch = Stopwatch.StartNew();
            await call();
            times.Add(watch.Elapsed.TotalMilliseconds);
        }

        return times.Order().ElementAt(times.Count / 2);
    }
}
