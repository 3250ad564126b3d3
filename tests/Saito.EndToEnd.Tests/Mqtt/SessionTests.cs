using MQTTnet.Packets;
using MQTTnet.Protocol;
using Saito.EndToEnd.Tests.Support;

namespace Saito.EndToEnd.Tests.Mqtt;

public sealed class SessionTests(SharedServer server) : IClassFixture<SharedServer>
{
    private int Port => server.Api.MqttPort;

    [Fact]
    public async Task SilencePastTheKeepAliveEndsTheConnectionAndPublishesTheWill()
    {
        var device = await server.NewDeviceAsync();
        using var peer = RawMqttClient.Connect(Port, device, adjust: connect =>
            SetWill(connect, device, "1").KeepAlivePeriod = 2
        );
        for (var ping = 0; ping < 8; ping++)
        {
            await Task.Delay(500);
            peer.Send(MqttPingReqPacket.Instance);
            peer.Expect<MqttPingRespPacket>();
        }

        peer.ExpectDisconnect(MqttDisconnectReasonCode.KeepAliveTimeout);

        await Wait.UntilAsync(async () => await server.ValuesAsync(device) is [1]);
    }

    [Fact]
    public async Task AWillIsPublishedUnlessTheClientSaysGoodbyeOrReturnsInTime()
    {
        var device = await server.NewDeviceAsync();
        Leave("1", 0, new MqttDisconnectPacket());
        Leave("2", 0, new MqttDisconnectPacket { ReasonCode = MqttDisconnectReasonCode.DisconnectWithWillMessage });
        Leave("3", 600, new MqttDisconnectPacket { ReasonCode = MqttDisconnectReasonCode.UnspecifiedError });
        Leave("4", 1, new MqttDisconnectPacket { ReasonCode = MqttDisconnectReasonCode.UnspecifiedError });

        await Wait.UntilAsync(async () => await server.ValuesAsync(device) is [.., 4]);
        Assert.Equal([2, 4], await server.ValuesAsync(device));

        void Leave(string will, uint delay, MqttDisconnectPacket goodbye)
        {
            using var peer = RawMqttClient.Connect(Port, device, adjust: connect =>
                (
                    SetWill(connect, device, will).WillDelayInterval,
                    connect.SessionExpiryInterval,
                    connect.CleanSession
                ) = (delay, 600, false)
            );
            peer.Send(goodbye);
            Assert.Null(peer.Receive());
        }
    }

    [Fact]
    public async Task WhatAClientSentBeforeItHungUpAndCameBackStillCounts()
    {
        var device = await server.NewDeviceAsync();
        for (var visit = 0; visit < 50; visit++)
        {
            using var peer = RawMqttClient.Connect(Port, device, adjust: connect => SetWill(connect, device, "-1"));
            peer.Send(RawMqttClient.Message($"saito/{device.Name}/hr", "1"));
            peer.Send(RawMqttClient.Message($"saito/{device.Name}/hr", "2", qos: 0), new MqttDisconnectPacket());
        }

        using var last = RawMqttClient.Connect(Port, device);

        Assert.Equal(Enumerable.Range(0, 100).Select(number => 1.0 + (number % 2)), await server.ValuesAsync(device));
    }

    [Fact]
    public async Task AWillCannotSpeakForAnotherDevice()
    {
        var device = await server.NewDeviceAsync();
        var victim = await server.NewDeviceAsync();

        RawMqttClient.Connect(Port, device, adjust: connect => SetWill(connect, victim, "1")).Dispose();

        await Wait.UntilAsync(async () =>
            (await server.Api.GetAsync($"/api/rejects?device={device.Name}")).AsArray().Count == 1
        );
        Assert.Empty(await server.ValuesAsync(victim));
    }

    [Fact]
    public async Task TheNewerConnectionWinsAndAFightIsFlagged()
    {
        var device = await server.NewDeviceAsync();
        using var first = RawMqttClient.Connect(Port, device);
        first.Publish($"saito/{device.Name}/hr", "1");

        using var second = RawMqttClient.Connect(Port, device);
        first.ExpectDisconnect(MqttDisconnectReasonCode.SessionTakenOver);
        second.Publish($"saito/{device.Name}/hr", "2");
        Assert.False(await IsFlaggedAsync(device));

        using var third = RawMqttClient.Connect(Port, device);
        second.ExpectDisconnect(MqttDisconnectReasonCode.SessionTakenOver);
        Assert.True(await IsFlaggedAsync(device));
        Assert.Equal([1, 2], await server.ValuesAsync(device));
    }

    [Fact]
    public async Task TwoDevicesWithOneClientIdBothWorkAndAreFlagged()
    {
        Account[] devices = [await server.NewDeviceAsync(), await server.NewDeviceAsync()];
        using var first = RawMqttClient.Connect(Port, devices[0], adjust: connect => connect.ClientId = "esp32");
        using var second = RawMqttClient.Connect(Port, devices[1], adjust: connect => connect.ClientId = "esp32");

        first.Publish($"saito/{devices[0].Name}/hr", "1");
        second.Publish($"saito/{devices[1].Name}/hr", "2");

        Assert.True(await IsFlaggedAsync(devices[0]) && await IsFlaggedAsync(devices[1]));
    }

    [Theory]
    [InlineData(3)]
    [InlineData(5)]
    public async Task AQos2MessageSentAgainInAResumedSessionIsStoredOnce(int version)
    {
        var device = await server.NewDeviceAsync();
        var message = RawMqttClient.Message($"saito/{device.Name}/hr", "81", qos: 2, id: 7);
        void Persistent(MqttConnectPacket connect)
        {
            connect.CleanSession = false;
            connect.SessionExpiryInterval = 60;
        }

        using (var first = RawMqttClient.Connect(Port, device, version, Persistent))
        {
            first.Send(message);
            first.Expect<MqttPubRecPacket>();
            Assert.False(first.Welcome.IsSessionPresent);
        }

        using var second = RawMqttClient.Connect(Port, device, version, Persistent);
        message.Dup = true;
        second.Send(
            message,
            new MqttPubRelPacket { PacketIdentifier = 7 },
            RawMqttClient.Message(message.Topic, "82", qos: 2, id: 7)
        );

        Assert.True(second.Welcome.IsSessionPresent);
        Assert.Equal(
            [typeof(MqttPubRecPacket), typeof(MqttPubCompPacket), typeof(MqttPubRecPacket)],
            Enumerable.Range(0, 3).Select(_ => second.Receive()!.GetType())
        );
        Assert.Equal([81, 82], await server.ValuesAsync(device));
        using var clean = RawMqttClient.Connect(Port, device, version);
        Assert.False(clean.Welcome.IsSessionPresent);
    }

    [Fact]
    public async Task ReadingsSentAgainAfterALostLinkAreStoredOnce()
    {
        var device = await server.NewDeviceAsync();
        IEnumerable<MqttPacket> Messages(int firstId) =>
            Enumerable
                .Range(0, 100)
                .Select(n =>
                    RawMqttClient.Message(
                        $"saito/{device.Name}",
                        $$"""{"ts":{{1_790_000_000 + n}},"hr":{{n}}}""",
                        id: (ushort)(firstId + n)
                    )
                );
        using (var lost = RawMqttClient.Connect(Port, device))
        {
            lost.Send(Messages(1));
            lost.Expect<MqttPubAckPacket>();
        }

        using var peer = RawMqttClient.Connect(Port, device);
        peer.Send(Messages(500));

        Assert.All(Enumerable.Range(500, 100), id =>
            Assert.Equal(id, peer.Expect<MqttPubAckPacket>().PacketIdentifier)
        );
        Assert.Equal(Enumerable.Range(0, 100).Select(n => (double)n), await server.ValuesAsync(device));
    }

    private static MqttConnectPacket SetWill(MqttConnectPacket connect, Account device, string value)
    {
        connect.WillFlag = true;
        connect.WillTopic = $"saito/{device.Name}/gone";
        connect.WillMessage = System.Text.Encoding.UTF8.GetBytes(value);
        return connect;
    }

    private async Task<bool> IsFlaggedAsync(Account device) =>
        (await server.Api.GetAsync($"/api/devices/{device.Name}"))["lastSharedClientId"] is not null;
}
