using System.Buffers;
using System.Diagnostics;
using MQTTnet.Packets;
using MQTTnet.Protocol;
using Saito.Harness;

namespace Saito.Load;

/// <summary>Storing from an outside broker.</summary>
internal static class HubScenarios
{
    private const int Connections = 16;

    public static async Task AllAsync(Report report)
    {
        double forwarded;
        using (var broker = new Broker())
        {
            await broker.StartAsync();
            using var subscriber = new CountingSubscriber(broker.Port);
            forwarded = await RateAsync(broker, report, sent => Wait.UntilAsync(() => subscriber.Messages >= sent));
            Report.Figure(
                "Mosquitto forwarding at QoS 1 to a subscriber that only acknowledges",
                forwarded,
                "messages/s"
            );
        }

        var stored = await BridgeAsync(report, "Saito storing from Mosquitto");
        report.AtLeast("Saito against that subscriber", stored / forwarded, 0.9, "x");
        await BridgeAsync(
            report,
            "The only member of a share, which also watches all",
            "--hub-topics",
            "$share/saito/saito/#"
        );
        await BridgeAsync(
            report,
            "The same with --hub-watch off",
            "--hub-topics",
            "$share/saito/saito/#",
            "--hub-watch",
            "off"
        );
    }

    private static async Task<double> BridgeAsync(Report report, string what, params string[] options)
    {
        using var hub = new Broker();
        await hub.StartAsync();
        using var folder = new Scratch();
        using var saito = await SaitoProcess.StartAsync(folder.Path, ["--hub", hub.Address, .. options]);
        await Wait.UntilAsync(async () => (string?)(await saito.Api.GetAsync("/api/hub"))["state"] == "connected");
        var idle = saito.Child.ProcessorTime;
        var messages = 0L;
        var rate = await RateAsync(hub, report, async sent =>
            Report.Check((await saito.Api.SettleAsync(sent)).Stored, messages = sent, "Readings stored")
        );
        Report.Figure(
            what,
            rate,
            $"messages/s ({(saito.Child.ProcessorTime - idle).TotalMicroseconds / messages:F2} µs of processor each)"
        );
        return rate;
    }

    private static async Task<double> RateAsync(Broker broker, Report report, Func<long, Task> arrived)
    {
        using var publishers = new Publishers(
            broker.Port,
            Enumerable.Range(0, Connections).Select(number => new Account($"band-{number}", "none"))
        );
        using var stop = new CancellationTokenSource(report.Duration);
        var watch = Stopwatch.StartNew();
        publishers.Run(new Workload(1).Write, 64, stop.Token);
        await arrived(publishers.Acknowledged.Sum());
        return publishers.Acknowledged.Sum() / watch.Elapsed.TotalSeconds;
    }

    /// <summary>
    /// The least that an MQTT 3.1.1 subscriber can do at QoS 1. It takes only packets whose length fits one byte.
    /// </summary>
    private sealed class CountingSubscriber : IDisposable
    {
        private readonly System.Net.Sockets.Socket _socket;
        private long _messages;

        public CountingSubscriber(int port)
        {
            _socket = Publishers.Connect(port, new Account("reader", "none"), "reader");
            var filter = new MqttTopicFilter
            {
                Topic = "saito/#",
                QualityOfServiceLevel = MqttQualityOfServiceLevel.AtLeastOnce,
            };
            Publishers.Send(_socket, new MqttSubscribePacket { PacketIdentifier = 1, TopicFilters = [filter] });
            _socket.Receive(new byte[5]);
            _ = Pipeline.DedicatedThread.Run(Acknowledge);
        }

        public long Messages => Volatile.Read(ref _messages);

        public void Dispose() => _socket.Dispose();

        private void Acknowledge()
        {
            var buffer = new byte[1 << 20];
            var acks = new ArrayBufferWriter<byte>();
            var held = 0;
            int read;
            while ((read = _socket.Receive(buffer.AsSpan(held))) > 0)
            {
                // A packet is its type, its length, the topic's length in two bytes, the topic, and the packet's id.
                var rest = buffer.AsSpan(0, held + read);
                while (rest.Length > 2 && rest.Length >= rest[1] + 2)
                {
                    var idAt = 4 + rest[3];
                    acks.Write([(byte)0x40, (byte)2, rest[idAt], rest[idAt + 1]]);
                    rest = rest[(rest[1] + 2)..];
                    _messages++;
                }

                _socket.Send(acks.WrittenSpan);
                acks.ResetWrittenCount();
                rest.CopyTo(buffer);
                held = rest.Length;
            }
        }
    }
}
