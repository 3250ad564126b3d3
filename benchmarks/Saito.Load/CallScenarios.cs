using System.Diagnostics;
using System.Net.Http.Json;
using Saito.Harness;
using Saito.Storage;

namespace Saito.Load;

/// <summary>
/// What a user waits for: start-up, and each page, route and command, on a small school and on a large one.
/// </summary>
internal static class CallScenarios
{
    private const string Lesson = "from=2026-01-01T00:00:00Z&to=2026-01-01T02:00:00Z";

    private static readonly string[] Paths =
    [
        "/",
        "/account",
        "/classes/1",
        "/classes/1/projector",
        "/classes/1/arrival",
        "/classes/1/devices",
        "/classes/1/plan",
        "/classes/1/lessons",
        "/classes/1/lessons/2",
        "/students/100",
        "/students/100/sway",
        "/students/100/devices",
        "/students/100/limits",
        "/students/100/progress",
        "/devices/old-0",
        "/admin",
        "/admin/classes",
        "/admin/classes/1",
        "/admin/roster",
        "/admin/roster/100",
        "/admin/import",
        "/admin/labels",
        "/admin/devices",
        "/admin/devices/old-0",
        "/admin/upload",
        "/admin/archive",
        "/admin/rejects",
        "/admin/outbox",
        "/admin/accounts",
        "/admin/audit",
        "/healthz",
        "/metrics",
        "/openapi/v1.json",
        "/api/stats",
        "/api/hub",
        "/api/devices",
        "/api/devices/old-0",
        "/api/classes",
        "/api/rejects",
        "/api/frames",
        "/api/archive",
        "/api/archive/jobs",
        "/api/archive/preview?before=2027-01-01T00:00:00Z",
        "/api/students/100/mat",
        "/api/readings?device=old-3&channel=hr&from=2026-01-01T00:00:10Z&to=2026-01-01T00:00:20Z",
        $"/api/readings?device=old-3&{Lesson}",
        "/api/readings?device=old-3&bucket=1m",
        $"/api/students/100/readings?channel=hr&bucket=10s&{Lesson}",
        "/api/sway?device=old-0&from=2026-01-01T00:01:00Z&to=2026-01-01T00:06:00Z",
        $"/api/alerts/preview?device=old-0&{Lesson}",
    ];

    public static async Task TimeAsync(Report report)
    {
        var small = await TimesAsync(report, classes: 1, rowsPerSeries: 2_000);
        var large = await TimesAsync(report, classes: 100, rowsPerSeries: 112_500);
        Console.WriteLine($"  {"In ms, with 1 class and 640,000 rows, and 100 classes and 36 million", -70}");
        foreach (var (call, time) in small)
        {
            Report.Figure(call[..Math.Min(call.Length, 68)], time, $"{large[call], 10:N1}");
        }
    }

    public static async Task<double> MedianAsync(Func<Task> call, int count = 5)
    {
        var times = new List<double>();
        while (times.Count < count)
        {
            var watch = Stopwatch.StartNew();
            await call();
            times.Add(watch.Elapsed.TotalMilliseconds);
        }

        return times.Order().ElementAt(times.Count / 2);
    }

    private static async Task<Dictionary<string, double>> TimesAsync(Report report, int classes, int rowsPerSeries)
    {
        using var folder = new Scratch();
        var data = folder["data"];
        var times = new Dictionary<string, double>();
        Account band;
        SampleClass.Create(data, "old", Workload.Start + (120 * UnixTime.Minute), classes);
        using (var first = await SaitoProcess.StartAsync(data))
        {
            band = (await first.Api.AddDevicesAsync(classes * ClassScenarios.Devices, "old"))[^1];
            await first.Child.StopAsync();
        }

        ArchiveScenarios.Fill(data, days: 1, SampleClass.Students, rowsPerSeries, step: 192_000);
        report.AtMost(
            $"Start to first acknowledgement, {classes} classes",
            await MedianAsync(() => FirstAcknowledgementAsync(data, band)),
            1000,
            "ms",
            goal: 500
        );

        using var saito = await SaitoProcess.StartAsync(data, "--archive-schedule", "off");
        using var admin = await Staff.FirstAdminAsync(saito);
        foreach (var path in Paths)
        {
            times[$"GET {path}"] = await MedianAsync(() => admin.Http.GetByteArrayAsync(path));
        }

        using var device = new HttpClient(new SocketsHttpHandler { UseProxy = false })
        {
            BaseAddress = saito.Api.Http.BaseAddress,
        };
        var rows = 0L;
        var added = 0;
        times["POST one reading"] = await MedianAsync(async () =>
            (await device.PostAsJsonAsync($"/api/v1/{band.Token}/telemetry", new { hr = 80 })).EnsureSuccessStatusCode()
        );
        times["POST /api/devices"] = await MedianAsync(() => saito.Api.AddDeviceAsync($"new-{added++}"));
        times["Save a student"] = await MedianAsync(() =>
            admin.SubmitAsync("/admin/roster/0", ("name", $"New {added++}"), ("classes", 1))
        );
        times["Sign in"] = await MedianAsync(() =>
            admin.SubmitAsync("/signin", ("userName", "admin"), ("password", Staff.Password))
        );
        times["GET /api/readings, all, as CSV"] = await MedianAsync(
            async () => rows = await saito.Api.CountRowsAsync("/api/readings?to=2026-02-01"),
            1
        );
        Report.Check(rows, 320L * rowsPerSeries, "Rows read back");
        foreach (
            var command in new string[][]
            {
                ["health"],
                ["device", "list"],
                ["device", "add", "newest"],
                ["archive", "status"],
                ["export", "--output", folder["all.csv"]],
                ["archive", "run", "--before", "2026-02-01"],
                ["archive", "verify"],
            }
        )
        {
            times[$"saito {string.Join(' ', command.TakeWhile(word => word.All(char.IsAsciiLetter)))}"] =
                await MedianAsync(
                    async () =>
                    {
                        using var child = new Child(SaitoProcess.Program, [.. command, "--data", data]);
                        while (!child.HasExited)
                        {
                            await Task.Delay(5);
                        }

                        Report.Check(await child.ExitAsync(), 0, $"The exit code of {command[0]}. {child.Errors}");
                    },
                    1
                );
        }

        return times;
    }

    /// <summary>Includes killing the server again, which takes a few milliseconds.</summary>
    private static async Task FirstAcknowledgementAsync(string data, Account band)
    {
        using var saito = await SaitoProcess.StartAsync(data, "--archive-schedule", "off");
        using var publishers = new Publishers(saito.Api.MqttPort, [band]);
        using var sent = new CancellationTokenSource();
        publishers.Run(
            (connection, message, payload) =>
            {
                sent.Cancel();
                return new Workload(1, Workload.Start + (100 * UnixTime.Day)).Write(connection, message, payload);
            },
            1,
            sent.Token
        );
    }
}
