using System.Buffers.Binary;
using System.Text;
using System.Text.Unicode;
using MQTTnet.Protocol;
using static MQTTnet.Protocol.MqttPropertyId;

namespace Saito.Server.Mqtt;

/// <summary>The MQTT 5 properties that Saito acts on. The others are checked and dropped.</summary>
internal record struct Properties(
    uint? SessionExpiry,
    uint WillDelay,
    uint MaximumPacketSize,
    ushort TopicAlias,
    string? AuthenticationMethod
);

/// <summary>Reads MQTT's data types from the body of a packet, and throws <see cref="ProtocolException"/> at the first that is not sound.</summary>
internal ref struct Fields(ReadOnlySpan<byte> body)
{
    public const int LongestVariableInteger = 4;

    private ReadOnlySpan<byte> _rest = body;

    public readonly int BytesLeft => _rest.Length;

    public static string Decode(ReadOnlySpan<byte> text) =>
        Utf8.IsValid(text) && !text.Contains((byte)0)
            ? Encoding.UTF8.GetString(text)
            : throw ProtocolException.Malformed("A string is not UTF-8, or holds a zero.");

    public byte Byte() => Take(1)[0];

    public ushort UInt16() => BinaryPrimitives.ReadUInt16BigEndian(Take(2));

    public ReadOnlySpan<byte> Binary() => Take(UInt16());

    public string Text() => Decode(Binary());

    public ushort PacketId() =>
        UInt16() is > 0 and var id ? id : throw ProtocolException.Breach("A packet id cannot be 0.");

    public Properties Properties(params ReadOnlySpan<MqttPropertyId> allowed)
    {
        var list = new Fields(Take(VariableInteger()));
        var (found, seen) = (default(Properties), 0L);
        while (list.BytesLeft > 0)
        {
            var id = (MqttPropertyId)list.Byte();
            if (id == UserProperty)
            {
                _ = (list.Text(), list.Text());
                continue;
            }

            if (!allowed.Contains(id))
            {
                throw id == SubscriptionIdentifier
                    ? ProtocolException.Breach("Only SUBSCRIBE may carry a subscription identifier.")
                    : ProtocolException.Malformed($"The property {id} does not belong in this packet.");
            }

            if (Has(seen, id) || !list.TryReadProperty(id, ref found))
            {
                throw ProtocolException.Breach($"The property {id} comes twice, or has a value that MQTT forbids.");
            }

            seen |= 1L << (int)id;
        }

        return !Has(seen, AuthenticationData) || Has(seen, AuthenticationMethod)
            ? found
            : throw ProtocolException.Breach("There is authentication data without a method.");

        static bool Has(long set, MqttPropertyId id) => (set & (1L << (int)id)) != 0;
    }

    private bool TryReadProperty(MqttPropertyId id, ref Properties found)
    {
        switch (id)
        {
            case PayloadFormatIndicator or RequestProblemInformation or RequestResponseInformation:
                return Byte() <= 1;
            case ReceiveMaximum:
                return UInt16() > 0;
            case MaximumPacketSize:
                return (found.MaximumPacketSize = UInt32()) > 0;
            case SubscriptionIdentifier:
                return VariableInteger() > 0;
            case ResponseTopic:
                return Topics.IsName(Text());
            case TopicAlias:
                found.TopicAlias = UInt16() is > 0 and var alias
                    ? alias
                    : throw new ProtocolException(
                        MqttDisconnectReasonCode.TopicAliasInvalid,
                        "A topic alias cannot be 0."
                    );
                break;
            case SessionExpiryInterval:
                found.SessionExpiry = UInt32();
                break;
            case WillDelayInterval:
                found.WillDelay = UInt32();
                break;
            case AuthenticationMethod:
                found.AuthenticationMethod = Text();
                break;
            case MessageExpiryInterval:
                UInt32();
                break;
            case TopicAliasMaximum:
                UInt16();
                break;
            case CorrelationData or AuthenticationData:
                Binary();
                break;
            default:
                Text();
                break;
        }

        return true;
    }

    private uint UInt32() => BinaryPrimitives.ReadUInt32BigEndian(Take(4));

    private int VariableInteger()
    {
        for (var (place, value) = (0, 0); place < LongestVariableInteger; place++)
        {
            var part = Byte();
            value |= (part & 0x7F) << (7 * place);
            if (part < 0x80)
            {
                return part > 0 || place == 0
                    ? value
                    : throw ProtocolException.Malformed("A number takes more bytes than it needs.");
            }
        }

        throw ProtocolException.Malformed("A number takes more than four bytes.");
    }

    private ReadOnlySpan<byte> Take(int count)
    {
        var taken =
            count <= _rest.Length
                ? _rest[..count]
                : throw ProtocolException.Malformed("A packet ends in the middle of a field.");
        _rest = _rest[count..];
        return taken;
    }
}
