using System.Buffers.Binary;
using System.Text;
using System.Text.Unicode;
using MQTTnet.Protocol;
using static MQTTnet.Protocol.MqttPropertyId;

namespace Saito.Server.Mqtt;

/// <summary>
/// Reads MQTT's data types from the body of a packet, and throws <see cref="ProtocolException"/> at the first that is
/// invalid.
/// </summary>
internal ref struct FieldReader(ReadOnlySpan<byte> body)
{
    public const int MaxVariableIntegerBytes = 4;
    public const int ContinuationBit = 0x80;

    private ReadOnlySpan<byte> _unread = body;

    public readonly int BytesLeft => _unread.Length;

    public static string DecodeString(ReadOnlySpan<byte> text)
    {
        if (!Utf8.IsValid(text) || text.Contains((byte)0))
        {
            throw ProtocolException.Malformed("A string is not UTF-8, or holds a zero.");
        }

        return Encoding.UTF8.GetString(text);
    }

    public byte ReadByte() => Take(1)[0];

    public ushort ReadUInt16() => BinaryPrimitives.ReadUInt16BigEndian(Take(2));

    public ReadOnlySpan<byte> ReadBinary() => Take(ReadUInt16());

    public string ReadString() => DecodeString(ReadBinary());

    public ushort ReadPacketId()
    {
        var id = ReadUInt16();
        if (id == 0)
        {
            throw ProtocolException.Violation("A packet id cannot be 0.");
        }

        return id;
    }

    public PacketProperties ReadProperties(params ReadOnlySpan<MqttPropertyId> allowed)
    {
        var list = new FieldReader(Take(ReadVariableInteger()));
        var found = default(PacketProperties);

        // One bit for each property id.
        var seen = 0L;
        while (list.BytesLeft > 0)
        {
            var id = (MqttPropertyId)list.ReadByte();
            if (id == UserProperty)
            {
                // Skip its name and its value.
                list.ReadString();
                list.ReadString();
                continue;
            }

            if (!allowed.Contains(id))
            {
                throw id == SubscriptionIdentifier
                    ? ProtocolException.Violation("Only SUBSCRIBE may carry a subscription identifier.")
                    : ProtocolException.Malformed($"The property {id} does not belong in this packet.");
            }

            if (Has(seen, id) || !list.TryReadProperty(id, ref found))
            {
                throw ProtocolException.Violation($"The property {id} comes twice, or has a value that MQTT forbids.");
            }

            seen |= 1L << (int)id;
        }

        if (Has(seen, AuthenticationData) && !Has(seen, AuthenticationMethod))
        {
            throw ProtocolException.Violation("There is authentication data without a method.");
        }

        return found;

        static bool Has(long set, MqttPropertyId id) => (set & (1L << (int)id)) != 0;
    }

    private bool TryReadProperty(MqttPropertyId id, ref PacketProperties found)
    {
        switch (id)
        {
            case PayloadFormatIndicator or RequestProblemInformation or RequestResponseInformation:
                return ReadByte() <= 1;
            case ReceiveMaximum:
                return ReadUInt16() > 0;
            case MaximumPacketSize:
                found.MaximumPacketSize = ReadUInt32();
                return found.MaximumPacketSize > 0;
            case SubscriptionIdentifier:
                return ReadVariableInteger() > 0;
            case ResponseTopic:
                return Topics.IsName(ReadString());
            case TopicAlias:
                found.TopicAlias = ReadUInt16();
                if (found.TopicAlias == 0)
                {
                    throw new ProtocolException(
                        MqttDisconnectReasonCode.TopicAliasInvalid,
                        "A topic alias cannot be 0."
                    );
                }
                break;
            case SessionExpiryInterval:
                found.SessionExpiry = ReadUInt32();
                break;
            case WillDelayInterval:
                found.WillDelay = ReadUInt32();
                break;
            case AuthenticationMethod:
                found.AuthenticationMethod = ReadString();
                break;
            case MessageExpiryInterval:
                ReadUInt32();
                break;
            case TopicAliasMaximum:
                ReadUInt16();
                break;
            case CorrelationData or AuthenticationData:
                ReadBinary();
                break;
            default:
                ReadString();
                break;
        }

        return true;
    }

    private uint ReadUInt32() => BinaryPrimitives.ReadUInt32BigEndian(Take(4));

    /// <summary>Each byte carries seven bits, lowest first. Its top bit says that another byte follows.</summary>
    private int ReadVariableInteger()
    {
        var value = 0;
        for (var index = 0; index < MaxVariableIntegerBytes; index++)
        {
            var part = ReadByte();
            if (part == 0 && index > 0)
            {
                throw ProtocolException.Malformed("A number takes more bytes than it needs.");
            }

            value |= (part & ~ContinuationBit) << (7 * index);
            if (part < ContinuationBit)
            {
                return value;
            }
        }

        throw ProtocolException.Malformed("A number takes more than four bytes.");
    }

    private ReadOnlySpan<byte> Take(int count)
    {
        if (count > _unread.Length)
        {
            throw ProtocolException.Malformed("A packet ends in the middle of a field.");
        }

        var taken = _unread[..count];
        _unread = _unread[count..];
        return taken;
    }
}
