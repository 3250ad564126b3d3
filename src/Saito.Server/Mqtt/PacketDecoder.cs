using System.Buffers;
using System.Text;
using MQTTnet.Formatter;
using MQTTnet.Packets;
using MQTTnet.Protocol;
using static MQTTnet.Protocol.MqttPropertyId;
using static Saito.Server.Mqtt.ProtocolException;

namespace Saito.Server.Mqtt;

/// <summary>
/// Reads the packets that a client may send to a server that publishes nothing. MQTTnet's decoder lets through much
/// that a server must refuse, and turns bad UTF-8 into a replacement character, which would merge two channels.
/// </summary>
internal sealed class PacketDecoder
{
    private const int MaxCachedTopicLength = 256;
    private const int DuplicateFlag = 0b1000;

    // Mosquitto's bridges set this bit of the protocol level.
    private const int BridgeBit = 0x80;

    private readonly MqttPublishPacket _publish = new();

    // Most devices publish on one topic, which is then checked and decoded once.
    private string _lastTopic = "";

    /// <summary>Unknown until CONNECT is read.</summary>
    public MqttProtocolVersion Version { get; private set; }

    public bool IsVersion5 => Version == MqttProtocolVersion.V500;

    /// <summary>
    /// A returned PUBLISH is overwritten by the next one, and its payload is a slice of <paramref name="body"/>, not a
    /// copy.
    /// </summary>
    public MqttPacket Decode(byte first, ReadOnlyMemory<byte> body)
    {
        var type = (MqttControlPacketType)(first >> 4);
        if (type == MqttControlPacketType.Publish)
        {
            _publish.Dup = (first & DuplicateFlag) != 0;
            return Publish((MqttQualityOfServiceLevel)((first >> 1) & 3), body);
        }

        var fields = new FieldReader(body.Span);
        MqttPacket packet = type switch
        {
            MqttControlPacketType.Connect => Connect(ref fields),
            MqttControlPacketType.PubRel => Release(ref fields),
            MqttControlPacketType.Subscribe => Subscribe(ref fields),
            MqttControlPacketType.Unsubscribe => Unsubscribe(ref fields),
            MqttControlPacketType.PingReq => MqttPingReqPacket.Instance,
            MqttControlPacketType.Disconnect => Disconnect(ref fields),
            0 => throw Malformed("There is no packet of type 0."),
            _ => throw Violation($"{type} is not a client's to send here."),
        };
        if (fields.BytesLeft > 0)
        {
            throw Malformed($"A {type} packet goes on after its last field.");
        }

        return packet;
    }

    private MqttPublishPacket Publish(MqttQualityOfServiceLevel qos, ReadOnlyMemory<byte> body)
    {
        var fields = new FieldReader(body.Span);
        _publish.QualityOfServiceLevel = qos;
        _publish.Topic = DecodeTopic(fields.ReadBinary());
        _publish.PacketIdentifier = qos == MqttQualityOfServiceLevel.AtMostOnce ? default : fields.ReadPacketId();
        var properties = ReadProperties(
            ref fields,
            PayloadFormatIndicator,
            MessageExpiryInterval,
            ContentType,
            ResponseTopic,
            CorrelationData,
            TopicAlias
        );
        _publish.TopicAlias = properties.TopicAlias;
        _publish.Payload = new ReadOnlySequence<byte>(body[^fields.BytesLeft..]);
        return _publish;
    }

    private string DecodeTopic(ReadOnlySpan<byte> bytes)
    {
        if (Ascii.Equals(bytes, _lastTopic))
        {
            return _lastTopic;
        }

        // The topic is empty when the packet uses a topic alias.
        var topic = FieldReader.DecodeString(bytes);
        if (topic.Length > 0 && !Topics.IsName(topic))
        {
            throw new ProtocolException(
                MqttDisconnectReasonCode.TopicNameInvalid,
                "A topic to publish on cannot hold + or #."
            );
        }

        _lastTopic = topic.Length <= MaxCachedTopicLength ? topic : "";
        return topic;
    }

    private MqttConnectPacket Connect(ref FieldReader fields)
    {
        Version = ReadVersion(ref fields);
        var flags = ReadConnectFlags(ref fields);
        var keepAlive = fields.ReadUInt16();
        var properties = ReadProperties(
            ref fields,
            SessionExpiryInterval,
            ReceiveMaximum,
            MaximumPacketSize,
            TopicAliasMaximum,
            RequestResponseInformation,
            RequestProblemInformation,
            AuthenticationMethod,
            AuthenticationData
        );
        var packet = new MqttConnectPacket
        {
            CleanSession = flags.HasFlag(ConnectFlags.Clean),
            KeepAlivePeriod = keepAlive,
            SessionExpiryInterval = properties.SessionExpiry ?? 0,
            MaximumPacketSize = properties.MaximumPacketSize,
            AuthenticationMethod = properties.AuthenticationMethod,
            ClientId = fields.ReadString(),
        };

        if (flags.HasFlag(ConnectFlags.Will))
        {
            var willProperties = ReadProperties(
                ref fields,
                WillDelayInterval,
                PayloadFormatIndicator,
                MessageExpiryInterval,
                ContentType,
                ResponseTopic,
                CorrelationData
            );
            packet.WillFlag = true;
            packet.WillDelayInterval = willProperties.WillDelay;
            packet.WillTopic = fields.ReadString();
            packet.WillMessage = fields.ReadBinary().ToArray();
        }

        packet.Username = flags.HasFlag(ConnectFlags.UserName) ? fields.ReadString() : null;
        packet.Password = flags.HasFlag(ConnectFlags.Password) ? fields.ReadBinary().ToArray() : null;
        return packet;
    }

    private static MqttProtocolVersion ReadVersion(ref FieldReader fields)
    {
        var protocolName = fields.ReadString();
        var protocolLevel = fields.ReadByte() & ~BridgeBit;
        return (protocolName, protocolLevel) switch
        {
            ("MQTT", 5) => MqttProtocolVersion.V500,
            ("MQTT", 4) => MqttProtocolVersion.V311,
            ("MQIsdp", 3) => MqttProtocolVersion.V310,
            ("MQTT" or "MQIsdp", _) => throw new ProtocolException(
                PacketCodec.UnknownVersion,
                "Saito does not support this version."
            ),
            _ => throw Malformed("This is not MQTT."),
        };
    }

    private ConnectFlags ReadConnectFlags(ref FieldReader fields)
    {
        var flags = (ConnectFlags)fields.ReadByte();
        var hasWillAtQos3 = (flags & ConnectFlags.WillQos) == ConnectFlags.WillQos;
        var hasWillOptions = (flags & (ConnectFlags.WillQos | ConnectFlags.WillRetain)) != 0;
        var hasPasswordOnly = flags.HasFlag(ConnectFlags.Password) && !flags.HasFlag(ConnectFlags.UserName);
        if (
            flags.HasFlag(ConnectFlags.Reserved)
            || hasWillAtQos3
            || (hasWillOptions && !flags.HasFlag(ConnectFlags.Will))
            || (hasPasswordOnly && !IsVersion5)
        )
        {
            throw Malformed("CONNECT has flags that MQTT forbids.");
        }

        return flags;
    }

    private MqttPubRelPacket Release(ref FieldReader fields)
    {
        var id = fields.ReadPacketId();
        var reason = ReadOptionalReason<MqttPubRelReasonCode>(ref fields);
        if (fields.BytesLeft > 0)
        {
            ReadProperties(ref fields, ReasonString);
        }

        return new MqttPubRelPacket { PacketIdentifier = id, ReasonCode = reason };
    }

    private DisconnectPacket Disconnect(ref FieldReader fields)
    {
        var reason = ReadOptionalReason<MqttDisconnectReasonCode>(ref fields);
        var properties =
            fields.BytesLeft > 0
                ? ReadProperties(ref fields, SessionExpiryInterval, ReasonString, ServerReference)
                : default;
        return new DisconnectPacket(reason == MqttDisconnectReasonCode.NormalDisconnection, properties.SessionExpiry);
    }

    /// <summary>Only MQTT 5 has a reason code, and a packet that leaves it off means success.</summary>
    private T ReadOptionalReason<T>(ref FieldReader fields)
        where T : struct, Enum
    {
        if (!IsVersion5 || fields.BytesLeft == 0)
        {
            return default;
        }

        var reason = (T)Enum.ToObject(typeof(T), fields.ReadByte());
        return Enum.IsDefined(reason) ? reason : throw Malformed($"There is no reason code {reason} here.");
    }

    /// <summary>Only MQTT 5 has properties.</summary>
    private PacketProperties ReadProperties(ref FieldReader fields, params ReadOnlySpan<MqttPropertyId> allowed) =>
        IsVersion5 ? fields.ReadProperties(allowed) : default;

    private MqttSubscribePacket Subscribe(ref FieldReader fields)
    {
        var packet = new MqttSubscribePacket { PacketIdentifier = fields.ReadPacketId() };
        ReadProperties(ref fields, SubscriptionIdentifier);
        do
        {
            var filter = ReadFilter(ref fields);
            CheckSubscriptionOptions(filter, fields.ReadByte());
            packet.TopicFilters.Add(new MqttTopicFilter { Topic = filter });
        } while (fields.BytesLeft > 0);
        return packet;
    }

    private void CheckSubscriptionOptions(string filter, byte options)
    {
        var reservedBits = IsVersion5 ? 0b1100_0000 : 0b1111_1100;
        if ((options & reservedBits) != 0)
        {
            throw Malformed("A subscription sets reserved bits.");
        }

        var qos = options & 0b11;
        var noLocal = (options & 0b100) != 0;
        var retainHandling = options >> 4;
        if (qos > 2 || retainHandling > 2 || (noLocal && IsShared(filter)))
        {
            throw Violation("A subscription has options that MQTT forbids.");
        }
    }

    private MqttUnsubscribePacket Unsubscribe(ref FieldReader fields)
    {
        var packet = new MqttUnsubscribePacket { PacketIdentifier = fields.ReadPacketId() };
        ReadProperties(ref fields);
        do
        {
            packet.TopicFilters.Add(ReadFilter(ref fields));
        } while (fields.BytesLeft > 0);
        return packet;
    }

    private string ReadFilter(ref FieldReader fields)
    {
        if (fields.BytesLeft == 0)
        {
            throw Violation("There is no topic filter.");
        }

        var filter = fields.ReadString();
        if (!Topics.IsFilter(filter) || (IsShared(filter) && !HasGroupAndTopic(filter)))
        {
            throw Malformed("A topic filter is empty, or has a wildcard where none may stand.");
        }

        return filter;
    }

    /// <summary>A shared filter has the form $share/GROUP/FILTER.</summary>
    private static bool HasGroupAndTopic(string sharedFilter)
    {
        var parts = sharedFilter.Split('/', 3);
        return parts.Length == 3 && Topics.IsName(parts[1]) && parts[2].Length > 0;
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
