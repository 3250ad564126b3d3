using System.Net;
using MQTTnet.Packets;
using MQTTnet.Protocol;
using Saito.EndToEnd.Tests.Support;

namespace Saito.EndToEnd.Tests;

public sealed class AccessTests(SharedServer server) : IClassFixture<SharedServer>
{
    private int Port => server.Api.MqttPort;

    [Theory]
    [InlineData(3)]
    [InlineData(5)]
    public async Task OnlyADevicesOwnTokenSignsItIn(int version)
    {
        var (device, other) = (await server.NewDeviceAsync(), await server.NewDeviceAsync());
        var adminToken = server.Api.Http.DefaultRequestHeaders.Authorization!.Parameter!;

        Assert.All(
            [
                device with
                {
                    Token = other.Token,
                },
                device with
                {
                    Token = "",
                },
                device with
                {
                    Token = adminToken,
                },
                device with
                {
                    Name = "nobody",
                },
            ],
            account =>
            {
                using var peer = RawMqttClient.Connect(Port, account, version);
                Assert.False(peer.IsWelcome);
                Assert.Null(peer.Receive());
            }
        );
    }

    [Fact]
    public async Task OnlyAGatewayPublishesForOthersAndNobodySubscribes()
    {
        var (device, gateway, other) = (
            await server.NewDeviceAsync(),
            await server.NewDeviceAsync(gateway: true),
            await server.NewDeviceAsync()
        );
        using var plain = RawMqttClient.Connect(Port, device);
        using var hub = RawMqttClient.Connect(Port, gateway, version: 3);
        var subscribe = new MqttSubscribePacket
        {
            PacketIdentifier = 1,
            TopicFilters = [new MqttTopicFilter { Topic = "#" }],
        };
        plain.Send(subscribe);
        hub.Send(subscribe);

        Assert.Equal([MqttSubscribeReasonCode.NotAuthorized], plain.Expect<MqttSubAckPacket>().ReasonCodes);
        Assert.Equal([MqttSubscribeReasonCode.UnspecifiedError], hub.Expect<MqttSubAckPacket>().ReasonCodes);
        hub.Publish($"saito/{other.Name}/hr", "1");
        Assert.Equal(MqttPubAckReasonCode.NotAuthorized, plain.Publish($"saito/{other.Name}/hr", "2"));
        Assert.Equal([1], await server.ValuesAsync(other));
    }

    [Fact]
    public async Task EndingATokenEndsItsConnectionsAndKeepsItsReadings()
    {
        var device = await server.NewDeviceAsync();
        using var old = RawMqttClient.Connect(Port, device);
        old.Publish($"saito/{device.Name}/hr", "1");

        var renewed = device with
        {
            Token = (string)(await server.Api.PostAsync($"/api/devices/{device.Name}/token"))["token"]!,
        };
        old.ExpectDisconnect(MqttDisconnectReasonCode.NotAuthorized);
        using var current = RawMqttClient.Connect(Port, renewed);
        Assert.True(current.IsWelcome);

        Assert.Equal(
            HttpStatusCode.NoContent,
            (await server.Api.Http.DeleteAsync($"/api/devices/{device.Name}/token")).StatusCode
        );
        current.ExpectDisconnect(MqttDisconnectReasonCode.NotAuthorized);
        Assert.All([device, renewed], account =>
        {
            using var peer = RawMqttClient.Connect(Port, account);
            Assert.False(peer.IsWelcome);
        });
        Assert.Equal([1], await server.ValuesAsync(device));
    }

    [Fact]
    public async Task ConnectionsPastTheLimitAreToldThatTheServerIsBusy()
    {
        using var folder = new Scratch();
        using var saito = await SaitoProcess.StartAsync(folder.Path, "--max-connections", "2");
        var devices = await saito.Api.AddDevicesAsync(3);

        var peers = devices.ConvertAll(device => RawMqttClient.Connect(saito.Api.MqttPort, device));

        Assert.Equal(
            [MqttConnectReasonCode.Success, MqttConnectReasonCode.Success, MqttConnectReasonCode.ServerBusy],
            peers.Select(peer => peer.Welcome.ReasonCode)
        );
        peers.ForEach(peer => peer.Dispose());
    }
}
