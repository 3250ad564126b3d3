using System.Buffers;
using System.Threading.Channels;
using MQTTnet;
using MQTTnet.Formatter;
using MQTTnet.LowLevelClient;
using MQTTnet.Packets;
using MQTTnet.Protocol;
using Saito.Pipeline.Journal;

namespace Saito.Server.Hub;

/// <summary>
/// One connection to the broker. It uses MQTTnet's low-level client, as the usual one reads ahead without bound: here a message is
/// read only when the journal has room for it. Acknowledgements follow in order, each once its message is synced.
/// </summary>
internal sealed class HubConnection(
    HubOptions options, BufferedChannel channel, JournalWriter journal, TimeProvider clock, Func<string, ReadOnlySpan<byte>, bool, Task> take, Action<bool> subscribed) : IDisposable
{
    private const ushort InFlight = 4096;

    // Above the limit on payloads, so that a message past that limit arrives and is rejected in plain sight.
    private const uint LargestPacketBytes = 16 << 20;
    private const long NotWaiting = 0;
    private static readonly TimeSpan FarewellTime = TimeSpan.FromSeconds(2);

    private readonly ILowLevelMqttClient _client = new MqttClientFactory().CreateLowLevelMqttClient(channel);
    private readonly CancellationTokenSource _end = new();
    private readonly Channel<(ushort Id, Task Synced)> _acks = Channel.CreateBounded<(ushort, Task)>(new BoundedChannelOptions(InFlight) { SingleReader = true, SingleWriter = true });
    private long _waitingSince;

    /// <summary>Returns after <paramref name="stop"/>, and throws if the connection fails.</summary>
    public async Task RunAsync(CancellationToken stop)
    {
        var welcome = await ConnectAsync(stop).WaitAsync(HubOptions.KeepAlive, clock, stop);
        var acknowledging = AcknowledgeAsync();
        var receiving = ReceiveAsync(welcome.IsSessionPresent, stop);
        var pinging = PingAsync(welcome.ServerKeepAlive > 0 ? TimeSpan.FromSeconds(welcome.ServerKeepAlive) : HubOptions.KeepAlive);
        try
        {
            await await Task.WhenAny(receiving, acknowledging, pinging);
        }
        catch (OperationCanceledException) when (stop.IsCancellationRequested)
        {
            // A message without a time of its own would be stored again if its acknowledgement were left behind.
            _acks.Writer.Complete();
            await acknowledging.WaitAsync(FarewellTime, clock, CancellationToken.None);
            await _client.SendAsync(new MqttDisconnectPacket(), _end.Token);
        }
        finally
        {
            await _end.CancelAsync();
            await Task.WhenAll(receiving, acknowledging, pinging).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        }
    }

    public void Dispose()
    {
        _client.Dispose();
        _end.Dispose();
    }

    private async Task<MqttConnAckPacket> ConnectAsync(CancellationToken stop)
    {
        await _client.ConnectAsync(options.Client, stop);
        var connect = MqttConnectPacketFactory.Create(options.Client);
        (connect.ReceiveMaximum, connect.MaximumPacketSize) = (InFlight, LargestPacketBytes);
        await _client.SendAsync(connect, stop);
        var answer = await _client.ReceiveAsync(stop) as MqttConnAckPacket ?? throw new IOException("The hub hung up without an answer. Check whether it needs mqtts:// or --hub-mqtt3.");
        if (answer is not { ReasonCode: MqttConnectReasonCode.Success, ReturnCode: MqttConnectReturnCode.ConnectionAccepted })
        {
            throw new IOException($"The hub refused the connection: {(answer.ReasonCode == MqttConnectReasonCode.Success ? answer.ReturnCode : answer.ReasonCode)}.");
        }

        // Also when the session is there, as the topics may have changed, and the retained discovery messages have the units.
        var filters = options.Topics.Select(topic => new MqttTopicFilter { Topic = topic, QualityOfServiceLevel = MqttQualityOfServiceLevel.AtLeastOnce });
        await _client.SendAsync(new MqttSubscribePacket { PacketIdentifier = 1, TopicFilters = [.. filters] }, stop);
        return answer;
    }

    private async Task ReceiveAsync(bool hadSession, CancellationToken stop)
    {
        using var either = CancellationTokenSource.CreateLinkedTokenSource(stop, _end.Token);
        while (true)
        {
            await journal.WaitForRoomAsync(either.Token);
            await _acks.Writer.WaitToWriteAsync(either.Token);
            Volatile.Write(ref _waitingSince, clock.GetTimestamp());

            // Cancelling the read itself would close the socket before the last acknowledgements are sent.
            var packet = await _client.ReceiveAsync(CancellationToken.None).WaitAsync(either.Token);
            Volatile.Write(ref _waitingSince, NotWaiting);
            switch (packet)
            {
                case MqttPublishPacket publish:
                    var synced = take(publish.Topic, publish.Payload.IsSingleSegment ? publish.Payload.FirstSpan : publish.Payload.ToArray(), publish.Retain);
                    if (publish.QualityOfServiceLevel != MqttQualityOfServiceLevel.AtMostOnce)
                    {
                        _acks.Writer.TryWrite((publish.PacketIdentifier, synced));
                    }

                    break;
                case MqttSubAckPacket answer when answer.ReasonCodes.FindIndex(code => code > MqttSubscribeReasonCode.GrantedQoS2) is >= 0 and var refused:
                    throw new IOException($"The hub refused the subscription to {options.Topics[refused]}: {answer.ReasonCodes[refused]}.");
                case MqttSubAckPacket:
                    subscribed(hadSession);
                    break;
                case MqttDisconnectPacket or null:
                    throw new IOException($"The hub closed the connection. {(packet as MqttDisconnectPacket)?.ReasonCode}".TrimEnd());
            }
        }
    }

    private async Task AcknowledgeAsync()
    {
        await foreach (var (id, synced) in _acks.Reader.ReadAllAsync(_end.Token))
        {
            await synced.WaitAsync(_end.Token);
            channel.MoreFollows = _acks.Reader.TryPeek(out var next) && next.Synced.IsCompletedSuccessfully;
            await _client.SendAsync(new MqttPubAckPacket { PacketIdentifier = id }, _end.Token);
        }
    }

    private async Task PingAsync(TimeSpan keepAlive)
    {
        using var timer = new PeriodicTimer(keepAlive / 2, clock);
        while (await timer.WaitForNextTickAsync(_end.Token))
        {
            // Time spent waiting for the journal does not count against the broker.
            if (Volatile.Read(ref _waitingSince) is not NotWaiting and var since && clock.GetElapsedTime(since) > keepAlive)
            {
                throw new TimeoutException("The hub has stopped answering.");
            }

            await _client.SendAsync(MqttPingReqPacket.Instance, _end.Token).WaitAsync(keepAlive, clock, _end.Token);
        }
    }
}
