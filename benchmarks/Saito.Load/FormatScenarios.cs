using System.Diagnostics;
using System.Globalization;
using System.Text;
using MQTTnet.Packets;
using MQTTnet.Protocol;
using Saito.Harness;

namespace Saito.Load;

/// <summary>The other ways in: payloads of other systems, an outside broker, and files.</summary>
internal static class FormatScenarios
{
    private const int Readings = 20;
    private const int Connections = 16;
    private const string Time = "@@@@@@@@@@";
    private const long FirstSecond = 1_600_000_000;

    public static async Task AllAsync(Report report)
    {
        await PayloadsAsync(report);
        await HubAsync(report);
        await ImportAsync(report);
    }

    private static async Task PayloadsAsync(Report report)
    {
        var fields = Each(0, Readings, (name, value) => $"\"{name}\":{value}");
        var native = await CostAsync(report, "Saito's JSON", $"{{\"ts\":{Time}000,{fields}}}");
        var entries = Enumerable.Range(0, Readings / 4).Select(entry => $"{{\"name\":\"sensor{entry}\",\"time\":{Time}000000000,\"values\":{{{Each(4 * entry, 4, (name, value) => $"\"{name}\":{value}")}}}}}");
        foreach (var (format, payload) in new Dictionary<string, string>
        {
            ["SenML"] = $"[{{\"bn\":\"w/\",\"bt\":{Time}}},{Each(0, Readings, (name, value) => $"{{\"n\":\"{name}\",\"v\":{value}}}")}]",
            ["Line protocol"] = $"vitals,device=w {Each(0, Readings, (name, value) => $"{name}={value}")} {Time}000000000",
            ["Named JSON (as Theengs)"] = $"{{\"model_id\":\"H10\",\"time\":{Time},{fields}}}",
            ["Sensor Logger"] = $"{{\"messageId\":1,\"deviceId\":\"w\",\"payload\":[{string.Join(',', entries)}]}}",
        })
        {
            report.AtMost($"{format} against Saito's JSON, processor time", await CostAsync(report, format, payload) / native, 2, "x");
        }
    }

    private static string Each(int first, int count, Func<string, string, string> write) =>
        string.Join(',', Enumerable.Range(first, count).Select(index => write(Workload.Channels[index], Workload.Value(0, index).ToString(CultureInfo.InvariantCulture))));

    /// <summary>The server's processor time for each reading, from the socket to the database. Other work on the machine changes it less than a rate.</summary>
    private static async Task<double> CostAsync(Report report, string format, string template)
    {
        using var folder = new Scratch();
        using var saito = await SaitoProcess.StartAsync(folder.Path);
        using var publishers = new Publishers(saito.Api.MqttPort, await saito.Api.AddDevicesAsync(Connections));
        var parts = Array.ConvertAll(template.Split(Time), Encoding.UTF8.GetBytes);

        // The first round pays for compiling the code.
        var before = await SendAsync(TimeSpan.FromSeconds(2));
        var idle = saito.Child.ProcessorTime;
        var readings = await SendAsync(report.Duration / 2) - before;
        var cost = (saito.Child.ProcessorTime - idle).TotalMicroseconds / readings;
        Report.Figure($"{format}, {Readings} readings a message", cost, "µs of processor a reading");
        return cost;

        async Task<long> SendAsync(TimeSpan duration)
        {
            using var stop = new CancellationTokenSource(duration);
            publishers.Run(Write, 64, stop.Token);
            var sent = publishers.Acknowledged.Sum() * Readings;
            Report.Check((await saito.Api.SettleAsync(sent)).Stored, sent, "Readings stored");
            return sent;
        }

        int Write(int connection, long message, Span<byte> payload)
        {
            var length = -Time.Length;
            foreach (var part in parts)
            {
                part.CopyTo(payload[(length += Time.Length)..]);
                (FirstSecond + message).TryFormat(payload[(length += part.Length)..], out _, provider: CultureInfo.InvariantCulture);
            }

            return length;
        }
    }

    private static async Task HubAsync(Report report)
    {
        double forwarded;
        using (var broker = new Broker())
        {
            await broker.StartAsync();
            using var subscriber = new CountingSubscriber(broker.Port);
            forwarded = await RateAsync(broker, report, sent => Wait.UntilAsync(() => subscriber.Messages >= sent));
            Report.Figure("Mosquitto forwarding at QoS 1 to a subscriber that only acknowledges", forwarded, "messages/s");
        }

        using var hub = new Broker();
        await hub.StartAsync();
        using var folder = new Scratch();
        using var saito = await SaitoProcess.StartAsync(folder.Path, "--hub", hub.Address);
        await Wait.UntilAsync(async () => (string?)(await saito.Api.GetAsync("/api/hub"))["state"] == "connected");
        var stored = await RateAsync(hub, report, async sent => Report.Check((await saito.Api.SettleAsync(sent)).Stored, sent, "Readings stored"));
        Report.Figure("Saito storing from Mosquitto", stored, "messages/s");
        report.AtLeast("Saito against that subscriber", stored / forwarded, 0.9, "x");
    }

    private static async Task<double> RateAsync(Broker broker, Report report, Func<long, Task> arrived)
    {
        using var publishers = new Publishers(broker.Port, Enumerable.Range(0, Connections).Select(number => new Account($"band-{number}", "none")));
        using var stop = new CancellationTokenSource(report.Duration / 2);
        var watch = Stopwatch.StartNew();
        publishers.Run(new Workload(1).Write, 64, stop.Token);
        await arrived(publishers.Acknowledged.Sum());
        return publishers.Acknowledged.Sum() / watch.Elapsed.TotalSeconds;
    }

    private static async Task ImportAsync(Report report)
    {
        var rows = (int)report.Duration.TotalSeconds * 50_000;
        using var folder = new Scratch();
        await File.WriteAllLinesAsync(folder["wide.csv"], Enumerable.Range(0, rows)
            .Select(row => $"{DateTimeOffset.FromUnixTimeSeconds(FirstSecond + row):s}Z,{string.Join(',', Enumerable.Range(row, Readings).Select(reading => Workload.Value(0, reading).ToString(CultureInfo.InvariantCulture)))}")
            .Prepend($"time,{string.Join(',', Enumerable.Range(0, Readings).Select(column => $"c{column}"))}"));
        using var saito = await SaitoProcess.StartAsync(folder["data"]);
        var (watch, idle) = (Stopwatch.StartNew(), saito.Child.ProcessorTime);
        Report.Check((await Child.RunAsync(SaitoProcess.Program, "import", folder["wide.csv"], "--device", "band", "--data", folder["data"])).ExitCode, 0, "The import's exit code");
        var stored = (await saito.Api.SettleAsync()).Stored;
        Report.Check(stored, (long)rows * Readings, "Readings stored");
        report.AtLeast("Importing a wide CSV file", stored / watch.Elapsed.TotalSeconds, 500_000, "readings/s");
        Report.Figure("The same", (saito.Child.ProcessorTime - idle).TotalMicroseconds / stored, "µs of processor a reading");
        report.AtMost("The server's peak memory", saito.Child.PeakMemoryBytes / 1e6, 400, "MB");
    }

    /// <summary>The least that an MQTT 3.1.1 subscriber can do at QoS 1. It takes only packets whose length fits one byte.</summary>
    private sealed class CountingSubscriber : IDisposable
    {
        private readonly System.Net.Sockets.Socket _socket;
        private long _messages;

        public CountingSubscriber(int port)
        {
            _socket = Publishers.Connect(port, new Account("reader", "none"), "reader");
            var filter = new MqttTopicFilter { Topic = "saito/#", QualityOfServiceLevel = MqttQualityOfServiceLevel.AtLeastOnce };
            Publishers.Send(_socket, new MqttSubscribePacket { PacketIdentifier = 1, TopicFilters = [filter] });
            _socket.Receive(new byte[5]);
            _ = Pipeline.Blocking.Run(Acknowledge);
        }

        public long Messages => Volatile.Read(ref _messages);

        public void Dispose() => _socket.Dispose();

        private void Acknowledge()
        {
            var (buffer, acks, held) = (new byte[1 << 20], new System.Buffers.ArrayBufferWriter<byte>(), 0);
            while (_socket.Receive(buffer.AsSpan(held)) is > 0 and var read)
            {
                var rest = buffer.AsSpan(0, held + read);
                for (; rest.Length > 2 && rest.Length >= rest[1] + 2; rest = rest[(rest[1] + 2)..], _messages++)
                {
                    System.Buffers.BuffersExtensions.Write(acks, [(byte)0x40, (byte)2, rest[4 + rest[3]], rest[5 + rest[3]]]);
                }

                _socket.Send(acks.WrittenSpan);
                acks.ResetWrittenCount();
                rest.CopyTo(buffer);
                held = rest.Length;
            }
        }
    }
}
