using System.Buffers;
using System.Text;
using MQTTnet.Formatter;
using MQTTnet.Packets;
using MQTTnet.Protocol;
using static MQTTnet.Protocol.MqttPropertyId;
using static Saito.Server.Mqtt.ProtocolException;

namespace Saito.Server.Mqtt;

/// <summary>A client's DISCONNECT. Unlike MQTTnet's, it tells an expiry of 0 from none.</summary>
internal sealed class DisconnectPacket(bool dropsWill, uint? sessionExpiry) : MqttPacket
{
    public bool DropsWill => dropsWill;

    public uint? SessionExpiry => sessionExpiry;
}

/// <summary>
/// Reads the packets that a client may send to a server that publishes nothing. MQTTnet's decoder lets through much
/// that a server must refuse, and turns bad UTF-8 into a stand-in that would merge two channels.
/// </summary>
internal sealed class PacketDecoder
{
    private const int LongestRememberedTopic = 256;

    private readonly MqttPublishPacket _publish = new();

    // Most devices publish on one topic, which is then checked and decoded once.
    private string _lastTopic = "";

    /// <summary>Unknown until CONNECT is read.</summary>
    public MqttProtocolVersion Version { get; private set; }

    public bool IsVersion5 => Version == MqttProtocolVersion.V500;

    /// <summary>A PUBLISH lasts until the next, and its payload is a part of <paramref name="body"/>, not a copy.</summary>
    public MqttPacket Decode(byte first, ReadOnlyMemory<byte> body)
    {
        var type = (MqttControlPacketType)(first >> 4);
        if (type == MqttControlPacketType.Publish)
        {
            return Publish((MqttQualityOfServiceLevel)((first >> 1) & 3), body);
        }

        var rest = new Fields(body.Span);
        MqttPacket packet = type switch
        {
            MqttControlPacketType.Connect => Connect(ref rest),
            MqttControlPacketType.PubRel => Release(ref rest),
            MqttControlPacketType.Subscribe => Subscribe(ref rest),
            MqttControlPacketType.Unsubscribe => Unsubscribe(ref rest),
            MqttControlPacketType.PingReq => MqttPingReqPacket.Instance,
            MqttControlPacketType.Disconnect => Disconnect(ref rest),
            0 => throw Malformed("There is no packet of type 0."),
            _ => throw Breach($"{type} is not a client's to send here."),
        };
        return rest.BytesLeft == 0 ? packet : throw Malformed($"A {type} packet goes on after its last field.");
    }

    private MqttPublishPacket Publish(MqttQualityOfServiceLevel level, ReadOnlyMemory<byte> body)
    {
        var fields = new Fields(body.Span);
        _publish.QualityOfServiceLevel = level;
        _publish.Topic = TopicName(fields.Binary());
        _publish.PacketIdentifier = level == MqttQualityOfServiceLevel.AtMostOnce ? default : fields.PacketId();
        _publish.TopicAlias = IsVersion5
            ? fields
                .Properties(
                    PayloadFormatIndicator,
                    MessageExpiryInterval,
                    ContentType,
                    ResponseTopic,
                    CorrelationData,
                    TopicAlias
                )
                .TopicAlias
            : default;
        _publish.Payload = new ReadOnlySequence<byte>(body[^fields.BytesLeft..]);
        return _publish;
    }

    private string TopicName(ReadOnlySpan<byte> bytes)
    {
        if (Ascii.Equals(bytes, _lastTopic))
        {
            return _lastTopic;
        }

        // An empty one stands for its alias.
        var topic = Fields.Decode(bytes);
        if (topic.Length > 0 && !Topics.IsName(topic))
        {
            throw new ProtocolException(
                MqttDisconnectReasonCode.TopicNameInvalid,
                "A topic to publish on cannot hold + or #."
            );
        }

        _lastTopic = topic.Length <= LongestRememberedTopic ? topic : "";
        return topic;
    }

    private MqttConnectPacket Connect(ref Fields fields)
    {
        // Mosquitto's bridges set the level's top bit.
        Version = (fields.Text(), fields.Byte() & 0x7F) switch
        {
            ("MQTT", 5) => MqttProtocolVersion.V500,
            ("MQTT", 4) => MqttProtocolVersion.V311,
            ("MQIsdp", 3) => MqttProtocolVersion.V310,
            ("MQTT" or "MQIsdp", _) => throw new ProtocolException(
                PacketCodec.UnknownVersion,
                "Saito does not speak this version."
            ),
            _ => throw Malformed("This is not MQTT."),
        };
        var flags = (ConnectFlags)fields.Byte();
        var (hasWill, hasUser, hasPassword) = (
            flags.HasFlag(ConnectFlags.Will),
            flags.HasFlag(ConnectFlags.UserName),
            flags.HasFlag(ConnectFlags.Password)
        );
        if (
            flags.HasFlag(ConnectFlags.Reserved)
            || flags.HasFlag(ConnectFlags.WillQos)
            || (!hasWill && (flags & (ConnectFlags.WillQos | ConnectFlags.WillRetain)) != 0)
            || (hasPassword && !hasUser && !IsVersion5)
        )
        {
            throw Malformed("CONNECT has flags that MQTT forbids.");
        }

        var keepAlive = fields.UInt16();
        var properties = IsVersion5
            ? fields.Properties(
                SessionExpiryInterval,
                ReceiveMaximum,
                MaximumPacketSize,
                TopicAliasMaximum,
                RequestResponseInformation,
                RequestProblemInformation,
                AuthenticationMethod,
                AuthenticationData
            )
            : default;
        return new MqttConnectPacket
        {
            CleanSession = flags.HasFlag(ConnectFlags.Clean),
            KeepAlivePeriod = keepAlive,
            SessionExpiryInterval = properties.SessionExpiry ?? 0,
            MaximumPacketSize = properties.MaximumPacketSize,
            AuthenticationMethod = properties.AuthenticationMethod,
            ClientId = fields.Text(),
            WillFlag = hasWill,
            WillDelayInterval =
                hasWill && IsVersion5
                    ? fields
                        .Properties(
                            WillDelayInterval,
                            PayloadFormatIndicator,
                            MessageExpiryInterval,
                            ContentType,
                            ResponseTopic,
                            CorrelationData
                        )
                        .WillDelay
                    : 0,
            WillTopic = hasWill ? fields.Text() : null,
            WillMessage = hasWill ? fields.Binary().ToArray() : null,
            Username = hasUser ? fields.Text() : null,
            Password = hasPassword ? fields.Binary().ToArray() : null,
        };
    }

    private MqttPubRelPacket Release(ref Fields fields) =>
        new()
        {
            PacketIdentifier = fields.PacketId(),
            ReasonCode = Ending<MqttPubRelReasonCode>(ref fields, ReasonString).Reason,
        };

    private DisconnectPacket Disconnect(ref Fields fields)
    {
        var (reason, properties) = Ending<MqttDisconnectReasonCode>(
            ref fields,
            SessionExpiryInterval,
            ReasonString,
            ServerReference
        );
        return new DisconnectPacket(reason == MqttDisconnectReasonCode.NormalDisconnection, properties.SessionExpiry);
    }

    /// <summary>A reason code and properties, either of which MQTT 5 lets a packet leave off.</summary>
    private (T Reason, Properties Properties) Ending<T>(ref Fields fields, params ReadOnlySpan<MqttPropertyId> allowed)
        where T : struct, Enum
    {
        var reason = IsVersion5 && fields.BytesLeft > 0 ? (T)Enum.ToObject(typeof(T), fields.Byte()) : default;
        return Enum.IsDefined(reason)
            ? (reason, IsVersion5 && fields.BytesLeft > 0 ? fields.Properties(allowed) : default)
            : throw Malformed($"There is no reason code {reason} here.");
    }

    private MqttSubscribePacket Subscribe(ref Fields fields)
    {
        const int NoLocal = 0b100;
        var packet = new MqttSubscribePacket { PacketIdentifier = fields.PacketId() };
        _ = IsVersion5 ? fields.Properties(SubscriptionIdentifier) : default;
        do
        {
            var (filter, options) = (Filter(ref fields), fields.Byte());
            if (options >> (IsVersion5 ? 6 : 2) != 0)
            {
                throw Malformed("A subscription sets reserved bits.");
            }

            if ((options & 3) == 3 || options >> 4 == 3 || ((options & NoLocal) != 0 && IsShared(filter)))
            {
                throw Breach("A subscription has options that MQTT forbids.");
            }

            packet.TopicFilters.Add(new MqttTopicFilter { Topic = filter });
        } while (fields.BytesLeft > 0);
        return packet;
    }

    private MqttUnsubscribePacket Unsubscribe(ref Fields fields)
    {
        var packet = new MqttUnsubscribePacket { PacketIdentifier = fields.PacketId() };
        _ = IsVersion5 ? fields.Properties() : default;
        do
        {
            packet.TopicFilters.Add(Filter(ref fields));
        } while (fields.BytesLeft > 0);
        return packet;
    }

    private string Filter(ref Fields fields)
    {
        var filter = fields.BytesLeft > 0 ? fields.Text() : throw Breach("There is no topic filter.");
        return
            Topics.IsFilter(filter)
            && (!IsShared(filter) || (filter.Split('/', 3) is [_, var group, { Length: > 0 }] && Topics.IsName(group)))
            ? filter
            : throw Malformed("A topic filter is empty, or has a wildcard where none may stand.");
    }

    private bool IsShared(string filter) => IsVersion5 && filter.StartsWith("$share/", StringComparison.Ordinal);

    [Flags]
    private enum ConnectFlags
    {
        Reserved = 1,
        Clean = 2,
        Will = 4,
        WillQos = 8 | 16,
        WillRetain = 32,
        Password = 64,
        UserName = 128,
    }
}
