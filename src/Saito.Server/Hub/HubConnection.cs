using System.Buffers;
using System.Threading.Channels;
using MQTTnet;
using MQTTnet.Formatter;
using MQTTnet.LowLevelClient;
using MQTTnet.Packets;
using MQTTnet.Protocol;

namespace Saito.Server.Hub;

/// <summary>
/// One connection to the broker. It uses MQTTnet's low-level client, as the usual one reads ahead without bound: here a message is
/// read only when the journal has room for it. Each turn takes all that has arrived as one record, and its acknowledgements follow the sync.
/// </summary>
internal sealed class HubConnection(
    HubOptions options,
    BufferedChannel channel,
    Subscription subscription,
    TimeProvider clock
) : IDisposable
{
    private const ushort InFlight = 4096;
    private const int TurnMessages = 512;

    // Above the limit on payloads, so that a message past that limit arrives and is rejected in plain sight.
    private const uint LargestPacketBytes = 16 << 20;
    private const long NotWaiting = 0;
    private static readonly TimeSpan FarewellTime = TimeSpan.FromSeconds(2);

    private readonly ILowLevelMqttClient _client = new MqttClientFactory().CreateLowLevelMqttClient(channel);
    private readonly CancellationTokenSource _end = new();
    private readonly Channel<(ushort[] Ids, Task Synced)> _acks = Channel.CreateBounded<(ushort[], Task)>(
        new BoundedChannelOptions(InFlight) { SingleReader = true, SingleWriter = true }
    );
    private long _waitingSince;

    /// <summary>Returns after <paramref name="stop"/>, and throws if the connection fails.</summary>
    public async Task RunAsync(CancellationToken stop)
    {
        var welcome = await ConnectAsync(stop).WaitAsync(HubOptions.KeepAlive, clock, stop);
        var acknowledging = AcknowledgeAsync();
        var receiving = ReceiveAsync(welcome.IsSessionPresent, stop);
        var pinging = PingAsync(
            welcome.ServerKeepAlive > 0 ? TimeSpan.FromSeconds(welcome.ServerKeepAlive) : HubOptions.KeepAlive
        );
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
            await Task.WhenAll(receiving, acknowledging, pinging)
                .ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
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
        var answer =
            await _client.ReceiveAsync(stop) as MqttConnAckPacket
            ?? throw new IOException(
                "The hub hung up without an answer. Check whether it needs mqtts:// or --hub-mqtt3."
            );
        if (
            answer
            is not { ReasonCode: MqttConnectReasonCode.Success, ReturnCode: MqttConnectReturnCode.ConnectionAccepted }
        )
        {
            throw new IOException(
                $"The hub refused the connection: {(answer.ReasonCode == MqttConnectReasonCode.Success ? answer.ReturnCode : answer.ReasonCode)}."
            );
        }

        // Also when the session is there, as the topics may have changed, and the retained discovery messages have the units.
        var level = options.Stores ? MqttQualityOfServiceLevel.AtLeastOnce : MqttQualityOfServiceLevel.AtMostOnce;
        var filters = options.Topics.Select(topic => new MqttTopicFilter
        {
            Topic = topic,
            QualityOfServiceLevel = level,
        });
        await _client.SendAsync(new MqttSubscribePacket { PacketIdentifier = 1, TopicFilters = [.. filters] }, stop);
        return answer;
    }

    private async Task ReceiveAsync(bool hadSession, CancellationToken stop)
    {
        using var either = CancellationTokenSource.CreateLinkedTokenSource(stop, _end.Token);
        var ids = new List<ushort>();
        while (true)
        {
            await subscription.WaitForRoomAsync(either.Token);
            await _acks.Writer.WaitToWriteAsync(either.Token);
            Volatile.Write(ref _waitingSince, clock.GetTimestamp());
            try
            {
                var packets = 0;
                do
                {
                    // Cancelling the read itself would close the socket before the last acknowledgements are sent.
                    Handle(await _client.ReceiveAsync(CancellationToken.None).WaitAsync(either.Token), hadSession, ids);
                } while (channel.HasInput && !subscription.IsFull && ++packets < TurnMessages);
            }
            finally
            {
                Volatile.Write(ref _waitingSince, NotWaiting);
                _acks.Writer.TryWrite(([.. ids], subscription.Commit()));
                ids.Clear();
            }
        }
    }

    private void Handle(MqttPacket? packet, bool hadSession, List<ushort> ids)
    {
        switch (packet)
        {
            case MqttPublishPacket publish:
                subscription.Take(
                    publish.Topic,
                    publish.Payload.IsSingleSegment ? publish.Payload.FirstSpan : publish.Payload.ToArray(),
                    publish.Retain
                );
                if (publish.QualityOfServiceLevel != MqttQualityOfServiceLevel.AtMostOnce)
                {
                    ids.Add(publish.PacketIdentifier);
                }

                break;
            case MqttSubAckPacket answer
                when answer.ReasonCodes.FindIndex(code => code > MqttSubscribeReasonCode.GrantedQoS2)
                    is >= 0
                        and var refused:
                throw new IOException(
                    $"The hub refused the subscription to {options.Topics[refused]}: {answer.ReasonCodes[refused]}."
                );
            case MqttSubAckPacket:
                subscription.Subscribed(hadSession);
                break;
            case MqttDisconnectPacket or null:
                throw new IOException(
                    $"The hub closed the connection. {(packet as MqttDisconnectPacket)?.ReasonCode}".TrimEnd()
                );
        }
    }

    private async Task AcknowledgeAsync()
    {
        await foreach (var (ids, synced) in _acks.Reader.ReadAllAsync(_end.Token))
        {
            await synced.WaitAsync(_end.Token);
            var anotherTurnFollows =
                _acks.Reader.TryPeek(out var next) && next is { Ids.Length: > 0, Synced.IsCompletedSuccessfully: true };
            for (var index = 0; index < ids.Length; index++)
            {
                channel.MoreFollows = anotherTurnFollows || index < ids.Length - 1;
                await _client.SendAsync(new MqttPubAckPacket { PacketIdentifier = ids[index] }, _end.Token);
            }
        }
    }

    private async Task PingAsync(TimeSpan keepAlive)
    {
        using var timer = new PeriodicTimer(keepAlive / 2, clock);
        while (await timer.WaitForNextTickAsync(_end.Token))
        {
            // Time spent waiting for the journal does not count against the broker.
            if (
                Volatile.Read(ref _waitingSince) is not NotWaiting and var since
                && clock.GetElapsedTime(since) > keepAlive
            )
            {
                throw new TimeoutException("The hub has stopped answering.");
            }

            await _client.SendAsync(MqttPingReqPacket.Instance, _end.Token).WaitAsync(keepAlive, clock, _end.Token);
        }
    }
}
