using System.Buffers;
using System.Runtime.InteropServices;
using MQTTnet.Adapter;
using MQTTnet.Formatter;
using MQTTnet.Packets;
using MQTTnet.Protocol;

namespace Saito.Server.Mqtt;

/// <summary>A breach of MQTT, which ends the connection.</summary>
internal sealed class ProtocolException(MqttDisconnectReasonCode reason, string message) : Exception(message)
{
    public MqttDisconnectReasonCode Reason => reason;
}

/// <summary>One connection's use of MQTTnet's codec, with the checks that it leaves out: size, flags and packet order.</summary>
internal sealed class PacketCodec
{
    public const MqttDisconnectReasonCode UnknownVersion = (MqttDisconnectReasonCode)MqttConnectReasonCode.UnsupportedProtocolVersion;

    private const int LongestFixedHeader = 5;

    private readonly MqttPacketFormatterAdapter _formatter = new(new MqttBufferWriter(128, ushort.MaxValue));

    public bool IsVersion5 => _formatter.ProtocolVersion == MqttProtocolVersion.V500;

    private bool KnowsVersion => _formatter.ProtocolVersion != MqttProtocolVersion.Unknown;

    /// <summary>The largest packet that the client takes.</summary>
    public uint MaxSendBytes { get; set; } = uint.MaxValue;

    /// <summary>
    /// Reads the next packet. If it is not all there yet, returns null with its size in <paramref name="packetBytes"/>
    /// (0 while even that is unknown). A packet over <paramref name="maxBytes"/> is refused on its header alone.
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
                throw new ProtocolException(MqttDisconnectReasonCode.MalformedPacket, "A packet's length is malformed.");
            }

            if (headerBytes >= head.Length)
            {
                return null;
            }

            bodyBytes |= (head[headerBytes] & 0x7F) << (7 * (headerBytes - 1));
        }
        while (head[headerBytes++] >= 0x80);

        CheckFirstByte(head[0]);
        packetBytes = headerBytes + bodyBytes;
        if (packetBytes > maxBytes)
        {
            throw new ProtocolException(MqttDisconnectReasonCode.PacketTooLarge, $"A packet of {packetBytes} bytes is over the limit of {maxBytes}. Send smaller messages.");
        }

        if (input.Remaining < packetBytes)
        {
            return null;
        }

        input.Advance(headerBytes);
        byte[]? joined = null;
        if (!MemoryMarshal.TryGetArray(input.UnreadSequence.First, out var body) || body.Count < bodyBytes)
        {
            body = joined = ArrayPool<byte>.Shared.Rent(bodyBytes);
            input.TryCopyTo(joined.AsSpan(0, bodyBytes));
        }

        input.Advance(bodyBytes);
        var packet = Decode(new ReceivedMqttPacket(head[0], body[..bodyBytes], packetBytes));
        if (joined is not null)
        {
            ArrayPool<byte>.Shared.Return(joined);
        }

        return packet;
    }

    /// <summary>Encodes a packet, unless it is larger than the client takes.</summary>
    public void Write(MqttPacket packet, IBufferWriter<byte> output)
    {
        if (_formatter.Encode(packet).Join() is var bytes && bytes.Count <= MaxSendBytes)
        {
            output.Write(bytes);
        }
    }

    private static byte[] Peek(SequenceReader<byte> input) => input.UnreadSequence.Slice(0, Math.Min(input.Remaining, LongestFixedHeader)).ToArray();

    private void CheckFirstByte(byte first)
    {
        var (type, flags) = ((MqttControlPacketType)(first >> 4), first & 0x0F);
        if (type == MqttControlPacketType.Connect == KnowsVersion)
        {
            throw new ProtocolException(MqttDisconnectReasonCode.ProtocolError, "CONNECT must be the first packet, and come once.");
        }

        var valid = type switch
        {
            // QoS 3 does not exist, and QoS 0 is never a duplicate.
            MqttControlPacketType.Publish => (flags & 0b0110) != 0b0110 && (flags & 0b1110) != 0b1000,
            MqttControlPacketType.PubRel or MqttControlPacketType.Subscribe or MqttControlPacketType.Unsubscribe =>
                flags == 0b0010 || (flags == 0b1010 && _formatter.ProtocolVersion == MqttProtocolVersion.V310),
            _ => flags == 0,
        };
        if (!valid)
        {
            throw new ProtocolException(MqttDisconnectReasonCode.MalformedPacket, $"A {type} packet has flags that MQTT forbids.");
        }
    }

    private MqttPacket Decode(ReceivedMqttPacket received)
    {
        try
        {
            if (!KnowsVersion)
            {
                _formatter.DetectProtocolVersion(received);
            }

            return _formatter.Decode(received);
        }
        catch (Exception error) when (error is not OutOfMemoryException)
        {
            // Bad bytes surface as several kinds of exception.
            throw new ProtocolException(KnowsVersion ? MqttDisconnectReasonCode.MalformedPacket : UnknownVersion, $"A packet is malformed. {error.Message}");
        }
    }
}
