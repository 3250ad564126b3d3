using System.Net;
using System.Net.Sockets;
using System.Text;
using MQTTnet.Adapter;
using MQTTnet.Formatter;
using MQTTnet.Packets;
using MQTTnet.Protocol;

namespace Saito.EndToEnd.Tests.Support;

/// <summary>An MQTT client that sends exactly the packets that a test gives it, right or wrong.</summary>
internal sealed class RawMqttClient : IDisposable
{
    private readonly Socket _socket = new(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp)
    {
        NoDelay = true,
        ReceiveTimeout = (int)Wait.HangTimeout.TotalMilliseconds,
    };
    private readonly MqttPacketFormatterAdapter _codec;
    private readonly BinaryReader _input;
    private ushort _lastId;

    public RawMqttClient(int port, int version = 5)
    {
        _codec = new(
            version == 5 ? MqttProtocolVersion.V500 : MqttProtocolVersion.V311,
            new MqttBufferWriter(256, 65535)
        );
        _socket.Connect(IPAddress.Loopback, port);
        _input = new BinaryReader(new BufferedStream(new NetworkStream(_socket)));
    }

    public MqttConnAckPacket Welcome { get; private set; } = null!;

    public bool IsWelcome =>
        Welcome is { ReasonCode: MqttConnectReasonCode.Success, ReturnCode: MqttConnectReturnCode.ConnectionAccepted };

    public static RawMqttClient Connect(
        int port,
        Account account,
        int version = 5,
        Action<MqttConnectPacket>? adjust = null
    )
    {
        var peer = new RawMqttClient(port, version);
        var connect = new MqttConnectPacket
        {
            ClientId = $"id-{account.Name}",
            CleanSession = true,
            Username = account.Name,
            Password = Encoding.UTF8.GetBytes(account.Token),
        };
        adjust?.Invoke(connect);
        peer.Send(connect);
        peer.Welcome = peer.Expect<MqttConnAckPacket>();
        return peer;
    }

    public static MqttPublishPacket Message(string topic, string payload, int qos = 1, ushort id = 1) =>
        new()
        {
            Topic = topic,
            PayloadSegment = Encoding.UTF8.GetBytes(payload),
            QualityOfServiceLevel = (MqttQualityOfServiceLevel)qos,
            PacketIdentifier = qos == 0 ? default : id,
        };

    public byte[] Encode(MqttPacket packet) => _codec.Encode(packet).ToArray();

    public void Send(params IEnumerable<MqttPacket> packets) => SendBytes([.. packets.SelectMany(Encode)]);

    public void SendBytes(ReadOnlySpan<byte> bytes) => _socket.Send(bytes);

    /// <summary>Publishes at QoS 1 and waits for the acknowledgement.</summary>
    public MqttPubAckReasonCode Publish(string topic, string payload)
    {
        Send(Message(topic, payload, id: ++_lastId));
        var ack = Expect<MqttPubAckPacket>();
        Assert.Equal(_lastId, ack.PacketIdentifier);
        return ack.ReasonCode;
    }

    public T Expect<T>() => Assert.IsType<T>(Receive());

    /// <summary>The next packet, or null if the server has closed the connection.</summary>
    public MqttPacket? Receive()
    {
        try
        {
            var first = _input.ReadByte();
            var body = _input.ReadBytes(_input.Read7BitEncodedInt());
            return _codec.Decode(new ReceivedMqttPacket(first, body, body.Length + 2));
        }
        catch (IOException error)
            when (error is EndOfStreamException
                || error.InnerException is SocketException { SocketErrorCode: SocketError.ConnectionReset }
            )
        {
            return null;
        }
    }

    public void ExpectDisconnect(MqttDisconnectReasonCode reason)
    {
        Assert.Equal(reason, Expect<MqttDisconnectPacket>().ReasonCode);
        Assert.Null(Receive());
    }

    public void Dispose()
    {
        _input.Dispose();
        _socket.Dispose();
    }
}
