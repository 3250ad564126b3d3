using System.Diagnostics;
using MQTTnet.Packets;
using Saito.Harness;

namespace Saito.Load;

/// <summary>
/// Mosquitto forwarding to one QoS 0 subscriber and storing nothing: more than any broker and database together can do.
/// </summary>
internal static class Mosquitto
{
    /// <summary>Messages delivered a second, with the better of its two Nagle settings.</summary>
    public static async Task<double> BestRateAsync(int connections, int window, TimeSpan duration) =>
        Math.Max(
            await RateAsync(connections, window, duration, noDelay: true),
            await RateAsync(connections, window, duration, noDelay: false)
        );

    private static async Task<double> RateAsync(int connections, int window, TimeSpan duration, bool noDelay)
    {
        using var broker = new Broker();
        await broker.StartAsync(
            "allow_anonymous true",
            "persistence false",
            "connection_messages false",
            "max_inflight_messages 0",
            $"set_tcp_nodelay {(noDelay ? "true" : "false")}"
        );
        using var subscriber = Publishers.Connect(broker.Port, new Account("reader", "none"), "reader");
        Publishers.Send(
            subscriber,
            new MqttSubscribePacket { PacketIdentifier = 1, TopicFilters = [new MqttTopicFilter { Topic = "saito/#" }] }
        );
        subscriber.Receive(new byte[5]);
        var delivered = 0L;
        _ = Pipeline.DedicatedThread.Run(() =>
        {
            // Reading seldom and much at a time leaves the processor to the broker. Each payload has one closing brace.
            var buffer = new byte[4 << 20];
            int read;
            while ((read = subscriber.Receive(buffer)) > 0)
            {
                Interlocked.Add(ref delivered, buffer.AsSpan(0, read).Count((byte)'}'));
                Thread.Sleep(1);
            }
        });

        using var publishers = new Publishers(
            broker.Port,
            Enumerable.Range(0, connections).Select(number => new Account($"band-{number}", "none"))
        );
        using var stop = new CancellationTokenSource(duration);
        var watch = Stopwatch.StartNew();
        publishers.Run(new Workload(1).Write, window, stop.Token);
        var sent = publishers.Acknowledged.Sum();
        await Wait.UntilAsync(() => Interlocked.Read(ref delivered) >= sent);
        return sent / watch.Elapsed.TotalSeconds;
    }
}
