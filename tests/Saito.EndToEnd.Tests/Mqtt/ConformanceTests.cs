using System.Buffers;
using System.Net.WebSockets;
using System.Text;
using MQTTnet.Packets;
using MQTTnet.Protocol;
using Saito.EndToEnd.Tests.Support;
using Saito.Server.Mqtt;
using static MQTTnet.Protocol.MqttDisconnectReasonCode;

namespace Saito.EndToEnd.Tests.Mqtt;

/// <summary>Each case names the statement, or the section, of the OASIS standard for its version.</summary>
public sealed class ConformanceTests(SharedServer server) : IClassFixture<SharedServer>
{
    private const int SignedIn = 0xC2;
    private const int WithWill = SignedIn | 0x04;

    private int Port => server.Api.MqttPort;

    [Theory]
    [InlineData("1.5.4-1, a stray byte", "30 0001FF 00", MalformedPacket)]
    [InlineData("1.5.4-1, a surrogate", "30 0003EDA080 00", MalformedPacket)]
    [InlineData("1.5.4-2", "30 000161 04 03000100", MalformedPacket)]
    [InlineData("1.5.5-1", "30 000161 8000", MalformedPacket)]
    [InlineData("1.5.7-1", "30 000161 07 260001610001FF", MalformedPacket)]
    [InlineData("2.2.1-3", "82 0000 00 00016100", ProtocolError)]
    [InlineData("2.2.1-5", "62 0000", ProtocolError)]
    [InlineData("2.2.2-1", "30 000161", MalformedPacket)]
    [InlineData("2.2.2.1, a property past the list's end", "30 000161 01 02 00000001", MalformedPacket)]
    [InlineData("2.2.2.2, another packet's property", "30 000161 05 1100000001", MalformedPacket)]
    [InlineData("3.3.2.3.2, a format of 2", "30 000161 02 0102", ProtocolError)]
    [InlineData("3.3.2.3.4, two aliases", "30 000161 06 230001 230002", ProtocolError)]
    [InlineData("3.3.2-8", "30 000161 03 230000", TopicAliasInvalid)]
    [InlineData("3.3.2-14", "30 000161 04 08000123", ProtocolError)]
    [InlineData("3.3.4-6", "30 000161 02 0B01", ProtocolError)]
    [InlineData("3.6.2-1", "62 0001 01", MalformedPacket)]
    [InlineData("3.8.2.1.2, an identifier of 0", "82 0001 02 0B00 00016100", ProtocolError)]
    [InlineData("3.8.3-2", "82 0001 00", ProtocolError)]
    [InlineData("3.8.3.1, QoS 3", "82 0001 00 00016103", ProtocolError)]
    [InlineData("3.8.3.1, retain handling 3", "82 0001 00 00016130", ProtocolError)]
    [InlineData("3.8.3-4", "82 0001 00 000A 2473686172652F672F61 04", ProtocolError)]
    [InlineData("3.8.3-5", "82 0001 00 00016140", MalformedPacket)]
    [InlineData("3.10.3-2", "A2 0001 00", ProtocolError)]
    [InlineData("3.12.2", "C0 00", MalformedPacket)]
    [InlineData("3.14.2-1", "E0 01", MalformedPacket)]
    [InlineData("3.14.2.2.2, an expiry where there was none", "E0 00 05 1100000001", ProtocolError)]
    [InlineData("4.7.1-1", "82 0001 00 0003232F6100", MalformedPacket)]
    [InlineData("4.7.1-2", "A2 0001 00 0002612B", MalformedPacket)]
    [InlineData("4.7.3-1", "82 0001 00 000000", MalformedPacket)]
    [InlineData("4.8.2-2", "82 0001 00 0008 2473686172652F67 00", MalformedPacket)]
    [InlineData("4.12.0-7", "F0", ProtocolError)]
    public async Task Version5NamesTheBreach(string statement, string packet, MqttDisconnectReasonCode reason)
    {
        using var peer = RawMqttClient.Connect(Port, await server.NewDeviceAsync());

        peer.SendBytes([.. Packet(packet), .. Packet("C0")]);

        Assert.Equal((statement, reason), (statement, (peer.Receive() as MqttDisconnectPacket)?.ReasonCode));
        Assert.Null(peer.Receive());
    }

    [Theory]
    [InlineData("1.5.3-1", "32 0001FF 0001")]
    [InlineData("1.5.3-2", "82 0001 00010000")]
    [InlineData("2.3.1-6", "62 0000")]
    [InlineData("3.6.1, a longer PUBREL", "62 0001 00")]
    [InlineData("3.8.3-4, reserved bits", "82 0001 00016104")]
    [InlineData("3.8.3-4, QoS 3", "82 0001 00016103")]
    public async Task Version3ClosesOnABreach(string statement, string packet)
    {
        using var peer = RawMqttClient.Connect(Port, await server.NewDeviceAsync(), version: 3);

        peer.SendBytes(Packet(packet));

        Assert.True(peer.Receive() is null, statement);
    }

    [Theory]
    [InlineData("3.1.2-1", 3, SignedIn, "000161", "", "MQTX")]
    [InlineData("3.1.2-3", 3, SignedIn | 0x01, "000161")]
    [InlineData("3.1.2-13", 3, SignedIn | 0x08, "000161")]
    [InlineData("3.1.2-14", 3, WithWill | 0x18, "000161 000174 0000")]
    [InlineData("3.1.2-15", 3, SignedIn | 0x20, "000161")]
    [InlineData("3.1.2-20", 3, 0x82, "000161")]
    [InlineData("3.1.2-22", 3, 0x42, "000161")]
    [InlineData("3.1.3-4", 3, SignedIn, "0001FF")]
    [InlineData("3.1.4-1, bytes left over", 3, SignedIn, "000161", "00")]
    [InlineData("3.2.2-6, a wildcard in the will's topic", 3, WithWill, "000161 000123 0000")]
    [InlineData("1.5.4-2", 5, SignedIn, "00 000100")]
    [InlineData("3.1.2-3", 5, SignedIn | 0x01, "00 000161")]
    [InlineData("3.1.2-11", 5, SignedIn | 0x08, "00 000161")]
    [InlineData("3.1.2.11.2, two expiries", 5, SignedIn, "0A 1100000001 1100000001 000161")]
    [InlineData("3.1.2.11.3, a receive maximum of 0", 5, SignedIn, "03 210000 000161")]
    [InlineData("3.1.2.11.4, a packet size of 0", 5, SignedIn, "05 2700000000 000161")]
    [InlineData("3.1.2.11.7, a request of 2", 5, SignedIn, "02 1702 000161")]
    [InlineData("3.1.2.11.10, data without a method", 5, SignedIn, "03 160000 000161")]
    public async Task AMalformedConnectGetsNoAnswer(
        string statement,
        int version,
        int flags,
        string middle,
        string end = "",
        string protocol = "MQTT"
    )
    {
        using var peer = new RawMqttClient(Port, version);

        peer.SendBytes(Connect(await server.NewDeviceAsync(), version, flags, middle, end, protocol));

        Assert.True(peer.Receive() is null, statement);
    }

    [Fact]
    public async Task Version3RefusesToKeepASessionWithoutAnId()
    {
        using var peer = new RawMqttClient(Port, version: 3);

        peer.SendBytes(Connect(await server.NewDeviceAsync(), 3, SignedIn & ~0x02, "0000"));

        Assert.Equal(
            MqttConnectReturnCode.ConnectionRefusedIdentifierRejected,
            peer.Expect<MqttConnAckPacket>().ReturnCode
        );
    }

    [Fact]
    public async Task EveryPropertyThatAClientMaySendIsTaken()
    {
        const string Message = "0101 0200000009 03000161 08000161 090001FF 26000161000162 26000161000162";
        var device = await server.NewDeviceAsync();
        using var peer = new RawMqttClient(Port);

        peer.SendBytes(
            Connect(
                device,
                5,
                WithWill | 0x30,
                $"{Sized("1100000009 210001 2700001000 220000 1901 1700 26000161000162")} 000161 "
                    + $"{Sized($"1800000009 {Message}")} 000174 0000"
            )
        );
        peer.SendBytes(Packet($"32 {Text($"saito/{device.Name}/é")} 0001 {Sized($"230001 {Message}")} 3831"));
        peer.SendBytes(Packet($"82 0002 {Sized("0B8101")} {Text("+/a/#")} 2E {Text("$share/g/+")} 00"));
        peer.SendBytes([
            .. Packet($"A2 0003 00 {Text("#")}"),
            .. Packet($"62 0004 92 {Sized("1F000161")}"),
            .. Packet($"E0 00 {Sized("1F000161")}"),
        ]);

        Assert.Equal(MqttConnectReasonCode.Success, peer.Expect<MqttConnAckPacket>().ReasonCode);
        peer.Expect<MqttPubAckPacket>();
        Assert.Equal(2, peer.Expect<MqttSubAckPacket>().ReasonCodes.Count);
        peer.Expect<MqttUnsubAckPacket>();
        Assert.Equal(MqttPubCompReasonCode.PacketIdentifierNotFound, peer.Expect<MqttPubCompPacket>().ReasonCode);
        Assert.Null(peer.Receive());
        Assert.Equal(
            [("é", 81)],
            (await server.Api.ReadingsAsync($"device={device.Name}")).Select(reading =>
                (reading.Channel, reading.Value)
            )
        );
    }

    [Theory]
    [InlineData("E0", true)]
    [InlineData("E0 00 05 1100000000", false)]
    public async Task DisconnectEndsTheSessionOnlyWithAnExpiryOfZero(string goodbye, bool isKept)
    {
        var device = await server.NewDeviceAsync();
        static void Persistent(MqttConnectPacket connect)
        {
            connect.CleanSession = false;
            connect.SessionExpiryInterval = 600;
        }

        using var first = RawMqttClient.Connect(Port, device, adjust: Persistent);

        first.SendBytes(Packet(goodbye));

        Assert.Null(first.Receive());
        using var second = RawMqttClient.Connect(Port, device, adjust: Persistent);
        Assert.Equal(isKept, second.Welcome.IsSessionPresent);
    }

    [Theory]
    [InlineData("a", 21)]
    [InlineData("", 56)]
    public async Task AClientWithNoRoomForTheWelcomeIsRefused(string id, uint needed)
    {
        var device = await server.NewDeviceAsync();
        RawMqttClient Connect(uint size) => RawMqttClient.Connect(Port, device, adjust: connect =>
            {
                connect.ClientId = id;
                connect.MaximumPacketSize = size;
                connect.SessionExpiryInterval = 60;
            });

        using RawMqttClient small = Connect(needed - 1),
            enough = Connect(needed);

        Assert.Equal(
            (MqttConnectReasonCode.ImplementationSpecificError, MqttConnectReasonCode.Success),
            (small.Welcome.ReasonCode, enough.Welcome.ReasonCode)
        );
    }

    [Fact]
    public async Task AWebSocketSpeaksMqttInBinaryFramesThatNeedNotMatchPackets()
    {
        using var patience = new CancellationTokenSource(Wait.HangTimeout);
        using var socket = new ClientWebSocket { Options = { Proxy = null } };
        Array.ForEach(["mqttv3.1", "mqtt"], socket.Options.AddSubProtocol);
        await socket.ConnectAsync(new Uri($"ws://{server.Api.Http.BaseAddress!.Authority}/"), patience.Token);
        var answer = new byte[16];

        foreach (var part in Connect(await server.NewDeviceAsync(), 3, SignedIn, "000161").Chunk(7))
        {
            await socket.SendAsync(part, WebSocketMessageType.Binary, endOfMessage: true, patience.Token);
        }

        Assert.Equal(
            ("mqtt", "20020000"),
            (
                socket.SubProtocol,
                Convert.ToHexString(answer, 0, (await socket.ReceiveAsync(answer, patience.Token)).Count)
            )
        );
        await socket.SendAsync(Packet("32 000161 0001"), WebSocketMessageType.Text, endOfMessage: true, patience.Token);
        Assert.Equal(WebSocketMessageType.Close, (await socket.ReceiveAsync(answer, patience.Token)).MessageType);
    }

    [Theory]
    [InlineData(3)]
    [InlineData(5)]
    public void CorruptedPacketsAreReadOrRefusedAndNeverFailInAnotherWay(int version)
    {
        string List(string properties) => version == 5 ? Sized(properties) : "";
        byte[] sound =
        [
            .. Connect(
                new Account("band", "token"),
                version,
                WithWill,
                $"{List("1100000009 210001")} 000161 {List("1800000009")} 000174 000131"
            ),
            .. Packet($"34 {Text("a/b")} 0001 {List("0101 230001 26000161000162")} 3831"),
            .. Packet("62 0001"),
            .. Packet($"82 0002 {List("0B01")} {Text("$share/g/+/#")} 01"),
            .. Packet($"A2 0003 {List("")} {Text("#")}"),
            .. Packet("C0"),
            .. Packet("E0"),
        ];
        var random = new Random(version);
        Assert.Equal(7, CountPackets(sound));

        var refused = Enumerable
            .Range(0, 20_000)
            .Count(_ =>
            {
                var bytes = sound.ToArray();
                for (var changes = random.Next(1, 4); changes > 0; changes--)
                {
                    bytes[random.Next(bytes.Length)] = (byte)(random.Next(2) == 0 ? random.Next(256) : random.Next(8));
                }

                return CountPackets(bytes) is null;
            });

        Assert.InRange(refused, 1, 19_999);
    }

    private static int? CountPackets(byte[] bytes)
    {
        var codec = new PacketCodec();
        var count = 0;
        var input = new SequenceReader<byte>(new ReadOnlySequence<byte>(bytes));
        try
        {
            while (codec.TryRead(ref input, 1000, out _) is not null)
            {
                count++;
            }

            return count;
        }
        catch (ProtocolException)
        {
            return null;
        }
    }

    /// <param name="middle">What comes between the keep-alive and the user name.</param>
    private static byte[] Connect(
        Account device,
        int version,
        int flags,
        string middle,
        string end = "",
        string protocol = "MQTT"
    ) =>
        Packet(
            $"10 {Text(protocol)} {(version == 5 ? "05" : "04")} {flags:X2} 0000 {middle} "
                + $"{((flags & 0x80) == 0 ? "" : Text(device.Name))} {Text(device.Token)} {end}"
        );

    /// <summary>The first byte and the body, in hex. This adds the length.</summary>
    private static byte[] Packet(string hex) => Convert.FromHexString(hex[..2] + Sized(hex[2..]));

    private static string Sized(string hex)
    {
        var digits = hex.Replace(" ", "", StringComparison.Ordinal);
        var length = digits.Length / 2;
        if (length < 128)
        {
            return $"{length:X2}{digits}";
        }

        // Seven bits to a byte, the lowest first. The top bit says that another byte follows.
        return $"{(length % 128) + 128:X2}{length / 128:X2}{digits}";
    }

    private static string Text(string text) =>
        $"{Encoding.UTF8.GetByteCount(text):X4}{Convert.ToHexString(Encoding.UTF8.GetBytes(text))}";
}
