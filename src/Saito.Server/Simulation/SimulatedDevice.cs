using System.Buffers;
using System.Text.Json;
using MQTTnet;
using MQTTnet.Exceptions;
using MQTTnet.Protocol;
using Saito.Server.Api;
using Saito.Server.Client;
using Saito.Storage;

namespace Saito.Server.Simulation;

/// <summary>
/// Behaves as good firmware does: it sends its new samples at QoS 1, and sends them again until they are acknowledged.
/// </summary>
internal sealed class SimulatedDevice(DeviceToken account, DeviceKind kind, Student student, double speed, long start)
{
    private const int MaxSamplesPerMessage = 2_000;
    private static readonly TimeSpan RetryDelay = TimeSpan.FromSeconds(1);
    private static readonly TimeSpan AckTimeout = TimeSpan.FromSeconds(30);

    private readonly long[] _samplesSent = new long[kind.Groups.Length];
    private readonly ArrayBufferWriter<byte> _payload = new();
    private double _nextFrameSeconds;
    private int _unacknowledgedReadings;

    /// <summary>Whether it also sends a frame of mat pressures once a second.</summary>
    public bool SendsFrames { get; init; }

    public long Acknowledged { get; private set; }

    public int Failures { get; private set; }

    public async Task RunAsync(ServerClient server, CancellationToken stop)
    {
        var options = new MqttClientOptionsBuilder()
            .WithTcpServer(server.Address.Mqtt.DnsSafeHost, server.Address.Mqtt.Port)
            .WithTlsOptions(tls =>
                tls.UseTls(server.Address.Fingerprint is not null)
                    .WithCertificateValidationHandler(check => server.Trusts(check.Certificate))
            )
            .WithClientId(account.Name)
            .WithCredentials(account.Name, account.Token)
            .Build();
        while (!stop.IsCancellationRequested)
        {
            try
            {
                using var client = new MqttClientFactory().CreateMqttClient();
                await client.ConnectAsync(options, stop);
                await SendAsync(client, stop);
            }
            catch (Exception error) when (error is MqttCommunicationException or OperationCanceledException)
            {
                if (!stop.IsCancellationRequested)
                {
                    Failures++;
                }
                await Task.Delay(RetryDelay, stop).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
            }
        }
    }

    private async Task SendAsync(IMqttClient client, CancellationToken stop)
    {
        // Five messages a second at the real rate. Past ten times that, messages grow instead.
        var period = TimeSpan.FromMilliseconds(Math.Clamp(200 / speed, 20, 1000));
        await Task.Delay(period * Random.Shared.NextDouble(), stop);
        using var timer = new PeriodicTimer(period);
        while (await timer.WaitForNextTickAsync(stop))
        {
            // After a lost connection, the payload still holds the message that was not acknowledged.
            if (_unacknowledgedReadings == 0)
            {
                _unacknowledgedReadings = FillPayload();
            }

            if (_unacknowledgedReadings > 0)
            {
                await PublishAsync(client);
                Acknowledged += _unacknowledgedReadings;
                _unacknowledgedReadings = 0;
            }
        }
    }

    private async Task PublishAsync(IMqttClient client)
    {
        var message = new MqttApplicationMessage
        {
            Topic = $"saito/{account.Name}",
            Payload = new ReadOnlySequence<byte>(_payload.WrittenMemory),
            QualityOfServiceLevel = MqttQualityOfServiceLevel.AtLeastOnce,
        };
        using var timeout = new CancellationTokenSource(AckTimeout);
        await client.PublishAsync(message, timeout.Token);
    }

    /// <summary>Writes the samples that have come due into the payload, and returns the number of readings.</summary>
    private int FillPayload()
    {
        _payload.ResetWrittenCount();
        using var json = new Utf8JsonWriter(_payload);
        var elapsed = (double)(TimeProvider.System.UnixNow() - start) / UnixTime.Second;
        var readings = 0;
        json.WriteStartArray();
        foreach (var (index, group) in kind.Groups.Index())
        {
            var hertz = group.Hertz * speed;
            var first = _samplesSent[index];
            var samplesDue = (long)(elapsed * hertz) + 1;
            var count = (int)Math.Min(samplesDue - first, MaxSamplesPerMessage);
            if (count <= 0)
            {
                continue;
            }

            json.WriteStartObject();
            json.WriteNumber("ts", start + (long)(first * UnixTime.Second / hertz));
            json.WriteNumber("hz", hertz);
            foreach (var channel in group.Channels)
            {
                json.WriteStartArray(channel);
                for (var sample = first; sample < first + count; sample++)
                {
                    json.WriteNumberValue(student.Read(kind, channel, sample / hertz));
                }

                json.WriteEndArray();
            }

            if (SendsFrames && elapsed >= _nextFrameSeconds)
            {
                json.WritePropertyName("grid");
                JsonSerializer.Serialize(json, student.Grid(kind, first / hertz));
                _nextFrameSeconds = elapsed + 1;
                readings++;
            }

            json.WriteEndObject();
            _samplesSent[index] += count;
            readings += count * group.Channels.Length;
        }

        json.WriteEndArray();
        return readings;
    }
}
