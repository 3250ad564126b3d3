using System.CommandLine;
using System.Diagnostics;
using Saito.Server.Api;
using Saito.Server.Client;
using Saito.Server.Configuration;
using Saito.Server.Simulation;
using Saito.Storage;

namespace Saito.Server.Commands;

internal static class SimulateCommand
{
    private static readonly TimeSpan ReportPeriod = TimeSpan.FromSeconds(5);

    public static Command Create()
    {
        var classes = new Option<int>("--classes")
        {
            Description = "Classes of 16 students, each with 20 sensors on 4 devices.",
            DefaultValueFactory = _ => 1,
        };
        var speed = new Option<double>("--speed")
        {
            Description = "A multiple of the real rate. Sensors sample that much faster.",
            DefaultValueFactory = _ => 1,
        };
        var seconds = new Option<double?>("--seconds") { Description = "Stop after this long. Default: at Ctrl+C." };
        var command = new Command("simulate", "Send a running server the readings of simulated classes, over MQTT.")
        {
            SettingOptions.Data,
            SettingOptions.Config,
            classes,
            speed,
            seconds,
        };
        command.SetAction(
            async (parsed, cancel) =>
            {
                if (
                    parsed.GetValue(classes) is < 1 or > 300
                    || parsed.GetValue(speed) is not (>= 0.01 and <= 10_000)
                    || parsed.GetValue(seconds) is <= 0 or > 1e6
                )
                {
                    throw new UserException(
                        "--classes goes from 1 to 300, --speed from 0.01 to 10000, and --seconds up to 1000000."
                    );
                }

                using var server = ServerClient.For(parsed);
                var devices = await ProvisionAsync(server, parsed.GetValue(classes), parsed.GetValue(speed), cancel);
                using var stop = CancellationTokenSource.CreateLinkedTokenSource(cancel);
                stop.CancelAfter(
                    parsed.GetValue(seconds) is { } limit ? TimeSpan.FromSeconds(limit) : Timeout.InfiniteTimeSpan
                );
                var watch = Stopwatch.StartNew();
                var running = Task.WhenAll(devices.Select(device => device.RunAsync(server, stop.Token)));
                while (!running.IsCompleted)
                {
                    await running
                        .WaitAsync(ReportPeriod, CancellationToken.None)
                        .ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
                    var readings = devices.Sum(device => device.Acknowledged);
                    Console.WriteLine(
                        $"{readings} readings acknowledged ({readings / watch.Elapsed.TotalSeconds:F0} a second) from {devices.Count} devices, "
                            + $"{devices.Sum(device => device.Failures)} failed connections"
                    );
                }

                await running;
            }
        );
        return command;
    }

    private static async Task<List<SimulatedDevice>> ProvisionAsync(
        ServerClient server,
        int classes,
        double speed,
        CancellationToken cancel
    )
    {
        var known = (await server.GetAsync<List<DeviceInfo>>("/api/devices", cancel))
            .Select(device => device.Name)
            .ToHashSet();
        var devices = new List<SimulatedDevice>();
        for (var seat = 0; seat < classes * Student.PerClass; seat++)
        {
            var student = new Student(seed: seat);
            foreach (var kind in DeviceKind.All)
            {
                var name = $"sim-{(seat / Student.PerClass) + 1}-{(seat % Student.PerClass) + 1:D2}-{kind.Name}";
                var (route, body) = known.Contains(name)
                    ? (DeviceCommand.TokenRoute(name), null)
                    : ("/api/devices", new NewDevice(name));
                devices.Add(
                    new SimulatedDevice(
                        await server.CallAsync<DeviceToken>(HttpMethod.Post, route, body, cancel),
                        kind,
                        student,
                        speed,
                        TimeProvider.System.UnixNow()
                    )
                );
            }
        }

        return devices;
    }
}
