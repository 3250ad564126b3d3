using MQTTnet.Packets;
using MQTTnet.Protocol;
using Saito.EndToEnd.Tests.Support;
using Saito.Pipeline;

namespace Saito.EndToEnd.Tests.Mqtt;

public sealed class ProtocolTests(SharedServer server) : IClassFixture<SharedServer>
{
    private int Port => server.Api.MqttPort;

    [Theory]
    [InlineData(3)]
    [InlineData(5)]
    public async Task EachQualityOfServiceIsStoredAndAnsweredInOrder(int version)
    {
        var device = await server.NewDeviceAsync();
        using var peer = RawMqttClient.Connect(Port, device, version);
        var topic = $"saito/{device.Name}/hr";

        peer.Send(
            RawMqttClient.Message(topic, "0", qos: 0),
            RawMqttClient.Message(topic, "2", qos: 2, id: 9),
            RawMqttClient.Message(topic, "1", id: 4),
            MqttPingReqPacket.Instance,
            new MqttPubRelPacket { PacketIdentifier = 9 }
        );

        Assert.Equal(9, peer.Expect<MqttPubRecPacket>().PacketIdentifier);
        Assert.Equal(4, peer.Expect<MqttPubAckPacket>().PacketIdentifier);
        peer.Expect<MqttPingRespPacket>();
        Assert.Equal(9, peer.Expect<MqttPubCompPacket>().PacketIdentifier);
        Assert.Equal([0, 2, 1], await server.ValuesAsync(device));
    }

    [Fact]
    public async Task APacketMayArriveAByteAtATimeOrBeAsLargeAsTheLimit()
    {
        var device = await server.NewDeviceAsync();
        using var peer = RawMqttClient.Connect(Port, device);
        foreach (var part in peer.Encode(RawMqttClient.Message($"saito/{device.Name}/hr", "81".PadRight(200))))
        {
            peer.SendBytes([part]);
            await Task.Delay(1);
        }

        peer.Expect<MqttPubAckPacket>();
        var overhead =
            peer.Encode(RawMqttClient.Message($"saito/{device.Name}/hr", new string(' ', 100_000))).Length - 100_000;
        peer.Publish($"saito/{device.Name}/hr", "82".PadLeft((int)peer.Welcome.MaximumPacketSize - overhead));

        Assert.Equal([81, 82], await server.ValuesAsync(device));
    }

    [Theory]
    [InlineData("32FDFF3F", MqttDisconnectReasonCode.PacketTooLarge)]
    [InlineData("30FFFFFFFF01", MqttDisconnectReasonCode.MalformedPacket)]
    [InlineData("3606000161000100", MqttDisconnectReasonCode.MalformedPacket)]
    [InlineData("300300FF61", MqttDisconnectReasonCode.MalformedPacket)]
    [InlineData("60020001", MqttDisconnectReasonCode.MalformedPacket)]
    [InlineData("0000", MqttDisconnectReasonCode.MalformedPacket)]
    [InlineData("1000", MqttDisconnectReasonCode.ProtocolError)]
    [InlineData("3206000161000000", MqttDisconnectReasonCode.ProtocolError)]
    [InlineData("3003000000", MqttDisconnectReasonCode.ProtocolError)]
    [InlineData("D000", MqttDisconnectReasonCode.ProtocolError)]
    [InlineData("300400012300", MqttDisconnectReasonCode.TopicNameInvalid)]
    [InlineData("30070001610323FFFF", MqttDisconnectReasonCode.TopicAliasInvalid)]
    public async Task ABreachEndsTheConnectionAfterWhatCameBeforeItIsAcknowledged(
        string hex,
        MqttDisconnectReasonCode reason
    )
    {
        var device = await server.NewDeviceAsync();
        using var peer = RawMqttClient.Connect(Port, device);

        peer.SendBytes([
            .. peer.Encode(RawMqttClient.Message($"saito/{device.Name}/hr", "81")),
            .. Convert.FromHexString(hex),
        ]);

        peer.Expect<MqttPubAckPacket>();
        peer.ExpectDisconnect(reason);
        Assert.Equal([81], await server.ValuesAsync(device));
        Assert.StartsWith(
            "The connection was closed.",
            (string?)(await server.Api.GetAsync($"/api/rejects?device={device.Name}"))[0]!["reason"],
            StringComparison.Ordinal
        );
    }

    [Theory]
    [InlineData("C000")]
    [InlineData("10FFFF7F")]
    [InlineData("474554202F20485454502F312E310D0A0D0A")]
    public void AStrangerIsClosedAtOnceWithoutAnAnswer(string hex)
    {
        using var peer = new RawMqttClient(Port);

        peer.SendBytes(Convert.FromHexString(hex));

        Assert.Null(peer.Receive());
    }

    [Fact]
    public void AnUnknownVersionIsNamedAsSuch()
    {
        using var peer = new RawMqttClient(Port, version: 3);

        peer.SendBytes(Convert.FromHexString("100C00044D5154540902003C0000"));

        Assert.Equal(
            MqttConnectReturnCode.ConnectionRefusedUnacceptableProtocolVersion,
            peer.Expect<MqttConnAckPacket>().ReturnCode
        );
    }

    [Fact]
    public async Task TheWelcomeStatesTheLimitsAndAssignsAnId()
    {
        using var peer = RawMqttClient.Connect(Port, await server.NewDeviceAsync(), adjust: connect =>
            connect.ClientId = ""
        );

        Assert.Equal(
            (4096, 256, (uint)Limits.PacketBytes),
            (peer.Welcome.ReceiveMaximum, peer.Welcome.TopicAliasMaximum, peer.Welcome.MaximumPacketSize)
        );
        Assert.True(peer.Welcome.RetainAvailable);
        Assert.NotEmpty(peer.Welcome.AssignedClientIdentifier);
    }

    [Fact]
    public async Task ATopicAliasStandsForItsLatestTopic()
    {
        var device = await server.NewDeviceAsync();
        using var peer = RawMqttClient.Connect(Port, device);

        foreach (
            var (topic, value) in new[]
            {
                ($"saito/{device.Name}/a", "1"),
                ("", "2"),
                ($"saito/{device.Name}/b", "3"),
                ("", "4"),
            }
        )
        {
            var message = RawMqttClient.Message(topic, value);
            message.TopicAlias = 256;
            peer.Send(message);
            peer.Expect<MqttPubAckPacket>();
        }

        Assert.Equal(
            [("a", 1), ("a", 2), ("b", 3), ("b", 4)],
            (await server.Api.ReadingsAsync($"device={device.Name}")).Select(reading =>
                (reading.Channel, reading.Value)
            )
        );
    }

    [Fact]
    public async Task MoreInFlightThanTheReceiveMaximumEndsTheConnection()
    {
        var device = await server.NewDeviceAsync();
        using var peer = RawMqttClient.Connect(Port, device);

        peer.Send(
            Enumerable
                .Range(1, peer.Welcome.ReceiveMaximum + 1)
                .Select(id => RawMqttClient.Message($"saito/{device.Name}/hr", "1", qos: 2, (ushort)id))
        );

        Assert.All(Enumerable.Range(1, peer.Welcome.ReceiveMaximum), id =>
            Assert.Equal(id, peer.Expect<MqttPubRecPacket>().PacketIdentifier)
        );
        peer.ExpectDisconnect(MqttDisconnectReasonCode.ReceiveMaximumExceeded);
    }

    [Fact]
    public async Task NothingLargerThanTheClientsMaximumIsSent()
    {
        using var peer = RawMqttClient.Connect(Port, await server.NewDeviceAsync(), adjust: connect =>
            connect.MaximumPacketSize = 40
        );

        peer.Send(
            new MqttSubscribePacket
            {
                PacketIdentifier = 1,
                TopicFilters = [.. Enumerable.Repeat(new MqttTopicFilter { Topic = "a" }, 50)],
            },
            MqttPingReqPacket.Instance
        );

        peer.Expect<MqttPingRespPacket>();
    }

    [Fact]
    public async Task ABadPayloadIsAcknowledgedAndKeepsItsConnection()
    {
        var device = await server.NewDeviceAsync();
        using var peer = RawMqttClient.Connect(Port, device);

        Assert.Equal(MqttPubAckReasonCode.Success, peer.Publish($"saito/{device.Name}", "\0{{{"));
        peer.Publish($"saito/{device.Name}", """{"temp":nan,"hr":188}""");

        Assert.Equal([188], await server.ValuesAsync(device));
        Assert.Equal(2, (await server.Api.GetAsync($"/api/rejects?device={device.Name}")).AsArray().Count);
    }

    [Fact]
    public async Task ALivePublishWithTheRetainFlagIsAReading()
    {
        var device = await server.NewDeviceAsync();
        using var peer = RawMqttClient.Connect(Port, device);
        var message = RawMqttClient.Message($"saito/{device.Name}/hr", "78");
        message.Retain = true;

        peer.Send(message);

        peer.Expect<MqttPubAckPacket>();
        Assert.Equal([78], await server.ValuesAsync(device));
    }

    [Fact]
    public async Task AWindowOfOneMessageIsNotHeldForABatch()
    {
        var device = await server.NewDeviceAsync();
        using var peer = RawMqttClient.Connect(Port, device);
        var flushes = await FlushesAsync();

        for (var value = 0; value < 500; value++)
        {
            peer.Publish($"saito/{device.Name}/hr", $"{value}");
        }

        Assert.Equal(500, (await server.ValuesAsync(device)).Count);
        Assert.InRange(await FlushesAsync() - flushes, 1, 250);

        async Task<int> FlushesAsync() =>
            int.Parse(
                (await server.Api.Http.GetStringAsync("/metrics"))
                    .Split("\nsaito_flushes_normal_total ")[1]
                    .Split('\n')[0],
                null
            );
    }
}
