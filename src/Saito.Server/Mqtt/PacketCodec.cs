using System.Buffers;
using System.Buffers.Binary;
using MQTTnet.Formatter;
using MQTTnet.Packets;
using MQTTnet.Protocol;

namespace Saito.Server.Mqtt;

/// <summary>Cuts one connection's bytes into packets, checking their size, flags and order, and encodes the answers with MQTTnet.</summary>
internal sealed class PacketCodec
{
    public const MqttDisconnectReasonCode UnknownVersion = (MqttDisconnectReasonCode)
        MqttConnectReasonCode.UnsupportedProtocolVersion;

    private const int LongestFixedHeader = 1 + Fields.LongestVariableInteger;

    private readonly PacketDecoder _decoder = new();
    private IMqttPacketFormatter? _encoder;

    public bool IsVersion5 => _decoder.IsVersion5;

    /// <summary>The largest packet that the client takes.</summary>
    public uint MaxSendBytes { get; set; } = uint.MaxValue;

    /// <summary>
    /// Reads the next packet. If it is not all there yet, returns null with its size in <paramref name="packetBytes"/>
    /// (0 while even that is unknown). A packet over <paramref name="maxBytes"/> is refused on its header alone.
    /// A payload lasts only as long as the input's buffer.
    /// </summary>
    public MqttPacket? TryRead(ref SequenceReader<byte> input, int maxBytes, out int packetBytes)
    {
        var head = input.UnreadSpan.Length >= LongestFixedHeader ? input.UnreadSpan : Peek(input);
        packetBytes = 0;
        var (headerBytes, bodyBytes) = (1, 0);
        do
        {
            if (headerBytes == LongestFixedHeader)
            {
                throw ProtocolException.Malformed("A packet's length is malformed.");
            }

            if (headerBytes >= head.Length)
            {
                return null;
            }

            bodyBytes |= (head[headerBytes] & 0x7F) << (7 * (headerBytes - 1));
        } while (head[headerBytes++] >= 0x80);

        if (IsVersion5 && headerBytes > 2 && head[headerBytes - 1] == 0)
        {
            throw ProtocolException.Malformed("A packet's length takes more bytes than it needs.");
        }

        CheckFirstByte(head[0]);
        packetBytes = headerBytes + bodyBytes;
        if (packetBytes > maxBytes)
        {
            throw new ProtocolException(
                MqttDisconnectReasonCode.PacketTooLarge,
                $"A packet of {packetBytes} bytes is over the limit of {maxBytes}. Send smaller messages."
            );
        }

        if (input.Remaining < packetBytes)
        {
            return null;
        }

        input.Advance(headerBytes);
        var body = input.UnreadSequence.Slice(0, bodyBytes);
        input.Advance(bodyBytes);
        return _decoder.Decode(head[0], body.IsSingleSegment ? body.First : body.ToArray());
    }

    /// <summary>The answer to nearly every packet. It has the same four bytes in every version.</summary>
    public static void WritePubAck(ushort id, IBufferWriter<byte> output)
    {
        BinaryPrimitives.WriteInt32BigEndian(output.GetSpan(sizeof(int)), 0x4002_0000 | id);
        output.Advance(sizeof(int));
    }

    /// <summary>Encodes a packet, unless it is larger than the client takes.</summary>
    public void Write(MqttPacket packet, IBufferWriter<byte> output)
    {
        _encoder ??= MqttPacketFormatterAdapter.GetMqttPacketFormatter(
            _decoder.Version,
            new MqttBufferWriter(128, ushort.MaxValue)
        );
        if (_encoder.Encode(packet).Join() is var bytes && bytes.Count <= MaxSendBytes)
        {
            output.Write(bytes);
        }
    }

    private static byte[] Peek(SequenceReader<byte> input) =>
        input.UnreadSequence.Slice(0, Math.Min(input.Remaining, LongestFixedHeader)).ToArray();

    private void CheckFirstByte(byte first)
    {
        var (type, flags) = ((MqttControlPacketType)(first >> 4), first & 0x0F);
        if (type == MqttControlPacketType.Connect == (_decoder.Version != MqttProtocolVersion.Unknown))
        {
            throw ProtocolException.Breach("CONNECT must be the first packet, and come once.");
        }

        var valid = type switch
        {
            // QoS 3 does not exist, and QoS 0 is never a duplicate.
            MqttControlPacketType.Publish => (flags & 0b0110) != 0b0110 && (flags & 0b1110) != 0b1000,
            MqttControlPacketType.PubRel or MqttControlPacketType.Subscribe or MqttControlPacketType.Unsubscribe =>
                flags == 0b0010 || (flags == 0b1010 && _decoder.Version == MqttProtocolVersion.V310),
            _ => flags == 0,
        };
        if (!valid)
        {
            throw ProtocolException.Malformed($"A {type} packet has flags that MQTT forbids.");
        }
    }
}
