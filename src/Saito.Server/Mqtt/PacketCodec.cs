using System.Buffers;
using System.Buffers.Binary;
using MQTTnet.Formatter;
using MQTTnet.Packets;
using MQTTnet.Protocol;

namespace Saito.Server.Mqtt;

/// <summary>
/// Cuts one connection's bytes into packets, checking their size, flags and order, and encodes the responses with
/// MQTTnet.
/// </summary>
internal sealed class PacketCodec
{
    public const MqttDisconnectReasonCode UnknownVersion = (MqttDisconnectReasonCode)
        MqttConnectReasonCode.UnsupportedProtocolVersion;

    private const int MaxFixedHeaderBytes = 1 + FieldReader.MaxVariableIntegerBytes;

    // The packet type, and a body length of two bytes.
    private const int PubAckHeader = 0x4002_0000;

    // The flags in a packet's first byte.
    private const int QosFlags = 0b0110;
    private const int DuplicateFlag = 0b1000;
    private const int Qos1Flags = 0b0010;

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
        var head = input.UnreadSpan.Length >= MaxFixedHeaderBytes ? input.UnreadSpan : Peek(input);
        packetBytes = 0;

        // The body's length follows the first byte, as a variable-length integer.
        var headerBytes = 1;
        var bodyBytes = 0;
        byte lengthByte;
        do
        {
            if (headerBytes == MaxFixedHeaderBytes)
            {
                throw ProtocolException.Malformed("A packet's length is malformed.");
            }

            if (headerBytes >= head.Length)
            {
                return null;
            }

            lengthByte = head[headerBytes];
            bodyBytes |= (lengthByte & ~FieldReader.ContinuationBit) << (7 * (headerBytes - 1));
            headerBytes++;
        } while (lengthByte >= FieldReader.ContinuationBit);

        if (IsVersion5 && headerBytes > 2 && lengthByte == 0)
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

    /// <summary>The response to nearly every packet. It has the same four bytes in every version.</summary>
    public static void WritePubAck(ushort id, IBufferWriter<byte> output)
    {
        BinaryPrimitives.WriteInt32BigEndian(output.GetSpan(sizeof(int)), PubAckHeader | id);
        output.Advance(sizeof(int));
    }

    /// <summary>Encodes a packet, unless it is larger than the client takes.</summary>
    public void Write(MqttPacket packet, IBufferWriter<byte> output)
    {
        _encoder ??= MqttPacketFormatterAdapter.GetMqttPacketFormatter(
            _decoder.Version,
            new MqttBufferWriter(128, ushort.MaxValue)
        );
        var bytes = _encoder.Encode(packet).Join();
        if (bytes.Count <= MaxSendBytes)
        {
            output.Write(bytes);
        }
    }

    private static byte[] Peek(SequenceReader<byte> input) =>
        input.UnreadSequence.Slice(0, Math.Min(input.Remaining, MaxFixedHeaderBytes)).ToArray();

    private void CheckFirstByte(byte first)
    {
        var type = (MqttControlPacketType)(first >> 4);
        var isConnected = _decoder.Version != MqttProtocolVersion.Unknown;
        if (isConnected && type == MqttControlPacketType.Connect)
        {
            throw ProtocolException.Violation("CONNECT may come only once.");
        }

        if (!isConnected && type != MqttControlPacketType.Connect)
        {
            throw ProtocolException.Violation("CONNECT must be the first packet.");
        }

        if (!AreFlagsValid(type, first & 0x0F))
        {
            throw ProtocolException.Malformed($"A {type} packet has flags that MQTT forbids.");
        }
    }

    private bool AreFlagsValid(MqttControlPacketType type, int flags)
    {
        switch (type)
        {
            case MqttControlPacketType.Publish:
                var isQos3 = (flags & QosFlags) == QosFlags;
                var isDuplicateAtQos0 = (flags & (DuplicateFlag | QosFlags)) == DuplicateFlag;
                return !isQos3 && !isDuplicateAtQos0;
            case MqttControlPacketType.PubRel or MqttControlPacketType.Subscribe or MqttControlPacketType.Unsubscribe:
                var mayBeDuplicate = _decoder.Version == MqttProtocolVersion.V310;
                return flags == Qos1Flags || (mayBeDuplicate && flags == (DuplicateFlag | Qos1Flags));
            default:
                return flags == 0;
        }
    }
}
