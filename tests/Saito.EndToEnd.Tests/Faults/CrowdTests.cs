using System.Diagnostics;
using System.Net;
using System.Net.Sockets;
using System.Text;
using MQTTnet.Packets;
using Saito.EndToEnd.Tests.Support;
using Saito.Pipeline;

namespace Saito.EndToEnd.Tests.Faults;

public sealed class CrowdTests
{
    [Fact]
    public async Task EveryDeviceGetsInWhenAllReconnectAtOnce()
    {
        using var site = new TestInstallation();
        var count = FaultRun.Size(300, 10_000);
        List<byte[]> openingBytes;
        using (var first = await SaitoProcess.StartAsync(site.Data))
        {
            using var codec = new RawMqttClient(first.Api.MqttPort, version: 4);
            openingBytes = (await first.Api.AddDevicesAsync(count)).ConvertAll<byte[]>(account =>
                [
                    .. codec.Encode(
                        new MqttConnectPacket
                        {
                            ClientId = "id",
                            CleanSession = true,
                            Username = account.Name,
                            Password = Encoding.UTF8.GetBytes(account.Token),
                        }
                    ),
                    .. codec.Encode(RawMqttClient.Message($"saito/{account.Name}/hr", "80")),
                ]
            );
        }

        using var saito = await SaitoProcess.StartAsync(site.Data);
        Socket[] sockets = [];
        foreach (var wave in new[] { "after a restart", "after a break" })
        {
            var watch = Stopwatch.StartNew();
            sockets = await Task.WhenAll(
                openingBytes.Select(
                    (connectAndPublish, device) =>
                        ReconnectAsync(saito.Api.MqttPort, connectAndPublish, sockets.ElementAtOrDefault(device))
                )
            );
            TestInstallation.Log(
                $"{count:N0} devices connected {wave} and had a reading acknowledged "
                    + $"in {watch.Elapsed.TotalSeconds:F1} s. "
                    + $"The server peaked at {saito.Child.PeakMemoryBytes >> 20} MB."
            );
            await Wait.UntilAsync(async () => (await saito.Api.MetricsAsync())["saito_mqtt_connections"] == count);
        }

        Array.ForEach(sockets, socket => socket.Dispose());
        Assert.Equal(2 * count, (await saito.Api.SettleAsync()).Stored);
    }

    [Fact]
    public async Task SlowSilentAndFloodingClientsKeepNoStudentFromConnectingOrRaisingAnAlert()
    {
        using var site = new TestInstallation();
        var bands = site.CreateClass();
        using var saito = await SaitoProcess.StartAsync(site.Data, "--journal-cap-mb", "128");
        var flooders = await saito.Api.AddDevicesAsync(4, "flooder");
        var port = saito.Api.MqttPort;
        using var screen = await AlertScreen.OpenAsync(saito.Api);
        var alone = await AlertDelaysAsync(0, 4);

        // Some never sign in. Others begin a packet of nearly the largest size, more of them than the server has room
        // for, and go no further.
        var stalled = Enumerable
            .Range(0, 260)
            .Select(n =>
                n < 200
                    ? new RawMqttClient(port)
                    : RawMqttClient.Connect(port, flooders[0], adjust: connect => connect.ClientId = $"{n}")
            )
            .ToList();
        stalled[200..].ForEach(peer => peer.SendBytes([0x32, 0xF0, 0xFF, 0x3F, 0]));

        // With the database locked the floods are sure to outrun it, however fast the machine.
        using var locked = site.LockDatabase();
        using var stop = new CancellationTokenSource();
        string[] payloads =
        [
            """{"hr":80}""",
            $$"""{"hz":1000,"x":[{{string.Join(',', Enumerable.Repeat(1, 15_000))}}]}""",
            new string('{', 900),
        ];
        var floods = payloads
            .Select(
                (payload, flooder) =>
                    DedicatedThread.Run(() =>
                    {
                        using var flood = new Publishers(port, [flooders[flooder + 1]]);
                        return flood.Run(
                            (_, _, bytes) => Encoding.UTF8.GetBytes(payload, bytes),
                            window: 1_000,
                            stop.Token,
                            drain: TimeSpan.Zero
                        );
                    })
            )
            .ToList();
        var flooded = await AlertDelaysAsync(4, 4);
        await Wait.UntilAsync(async () => (await saito.Api.MetricsAsync())["saito_journal_bytes"] > 64 << 20);
        var crowded = Stopwatch.StartNew();
        var before = (await saito.Api.MetricsAsync())["saito_journal_bytes"];
        flooded.AddRange(await AlertDelaysAsync(8, 8));

        // Each flood has half a MiB a second, a second in advance, and what its last turn took beyond that.
        Assert.InRange(
            (await saito.Api.MetricsAsync())["saito_journal_bytes"] - before,
            0,
            floods.Count * (crowded.Elapsed.TotalSeconds + 3) * (512 << 10)
        );
        await stop.CancelAsync();
        Assert.DoesNotContain(false, await Task.WhenAll(floods));
        stalled.ForEach(peer => peer.Dispose());
        TestInstallation.Log(
            $"From connecting to the alert, in ms. Alone: {string.Join(' ', alone)}. "
                + $"During the floods: {string.Join(' ', flooded)}."
        );

        async Task<List<long>> AlertDelaysAsync(int firstSeat, int seats)
        {
            var delays = new List<long>();
            foreach (var seat in Enumerable.Range(firstSeat, seats))
            {
                var watch = Stopwatch.StartNew();
                using var band = RawMqttClient.Connect(port, bands[seat]);
                Assert.True(band.IsWelcome);
                band.Publish($"saito/{bands[seat].Name}", """{"hz":1,"hr":[200,201,200,201,200,201,200]}""");
                await Wait.UntilAsync(() => screen.ShowsUrgent(seat));
                delays.Add(watch.ElapsedMilliseconds);
            }

            return delays;
        }
    }

    /// <summary>Drops the old connection, and expects a welcome and an acknowledgement on a new one.</summary>
    private static async Task<Socket> ReconnectAsync(int port, byte[] connectAndPublish, Socket? old)
    {
        old?.Dispose();
        var socket = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
        using var giveUp = new CancellationTokenSource(Wait.HangTimeout);
        await socket.ConnectAsync(IPAddress.Loopback, port, giveUp.Token);
        await using var stream = new NetworkStream(socket);
        await stream.WriteAsync(connectAndPublish, giveUp.Token);
        var answers = new byte[8];
        await stream.ReadExactlyAsync(answers, giveUp.Token);
        Assert.Equal([0x20, 2, 0, 0, 0x40, 2, 0, 1], answers);
        return socket;
    }
}
