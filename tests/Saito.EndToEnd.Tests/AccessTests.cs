using System.Net;
using System.Text;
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

        Assert.All([device with { Token = other.Token }, device with { Token = "" }, device with { Token = adminToken }, device with { Name = "nobody" }], account =>
        {
            using var peer = Peer.Connect(Port, account, version);
            Assert.False(peer.IsWelcome);
            Assert.Null(peer.Receive());
        });
    }

    [Fact]
    public async Task OnlyAGatewayPublishesForOthersAndNobodySubscribes()
    {
        var (device, gateway, other) = (await server.NewDeviceAsync(), await server.NewDeviceAsync(gateway: true), await server.NewDeviceAsync());
        using var plain = Peer.Connect(Port, device);
        using var hub = Peer.Connect(Port, gateway, version: 3);
        var subscribe = new MqttSubscribePacket { PacketIdentifier = 1, TopicFilters = [new MqttTopicFilter { Topic = "#" }] };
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
        using var old = Peer.Connect(Port, device);
        old.Publish($"saito/{device.Name}/hr", "1");

        var renewed = device with { Token = (string)(await server.Api.PostAsync($"/api/devices/{device.Name}/token"))["token"]! };
        old.ExpectDisconnect(MqttDisconnectReasonCode.NotAuthorized);
        using var current = Peer.Connect(Port, renewed);
        Assert.True(current.IsWelcome);

        Assert.Equal(HttpStatusCode.NoContent, (await server.Api.Http.DeleteAsync($"/api/devices/{device.Name}/token")).StatusCode);
        current.ExpectDisconnect(MqttDisconnectReasonCode.NotAuthorized);
        Assert.All([device, renewed], account =>
        {
            using var peer = Peer.Connect(Port, account);
            Assert.False(peer.IsWelcome);
        });
        Assert.Equal([1], await server.ValuesAsync(device));
    }

    [Fact]
    public async Task EveryRouteButHealthRefusesStrangersAndDevices()
    {
        var device = await server.NewDeviceAsync();
        var routes = (await server.Api.GetAsync("/openapi/v1.json"))["paths"]!.AsObject()
            .SelectMany(path => path.Value!.AsObject().Select(method => (Method: new HttpMethod(method.Key), Path: path.Key.Replace("{id}", "1", StringComparison.Ordinal))))
            .Append((Method: HttpMethod.Get, Path: "/openapi/v1.json")).ToList();
        Assert.Contains((HttpMethod.Get, "/api/readings"), routes);

        using var http = new HttpClient { BaseAddress = server.Api.Http.BaseAddress };
        foreach (var token in new[] { null, device.Token })
        {
            http.DefaultRequestHeaders.Authorization = token is null ? null : new("Bearer", token);
            foreach (var (method, path) in routes)
            {
                using var response = await http.SendAsync(new HttpRequestMessage(method, path) { Content = new StringContent("{}", Encoding.UTF8, "application/json") });
                Assert.Equal((path, path == "/healthz" ? HttpStatusCode.OK : HttpStatusCode.Unauthorized), (path, response.StatusCode));
            }
        }
    }

    [Fact]
    public async Task NoFileHoldsADevicesTokenOrIsOpenToOtherUsers()
    {
        var device = await server.NewDeviceAsync();
        using var peer = Peer.Connect(Port, device);
        peer.Publish($"saito/{device.Name}/hr", "1");
        await server.Api.SettleAsync();

        Assert.All(Directory.GetFiles(server.Folder.Path, "*", SearchOption.AllDirectories).Where(path => Path.GetFileName(path) != "checkpoint" && Path.GetExtension(path) != ".tmp"), path =>
        {
            using var file = new StreamReader(new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite), Encoding.Latin1);
            Assert.DoesNotContain(device.Token, file.ReadToEnd(), StringComparison.Ordinal);
            Assert.True(OperatingSystem.IsWindows() || File.GetUnixFileMode(path) == (UnixFileMode.UserRead | UnixFileMode.UserWrite));
        });
    }

    [Fact]
    public async Task ConnectionsPastTheLimitAreToldThatTheServerIsBusy()
    {
        using var folder = new Scratch();
        using var saito = await SaitoProcess.StartAsync(folder.Path, "--max-connections", "2");
        var devices = await saito.Api.AddDevicesAsync(3);

        var peers = devices.ConvertAll(device => Peer.Connect(saito.Api.MqttPort, device));

        Assert.Equal([MqttConnectReasonCode.Success, MqttConnectReasonCode.Success, MqttConnectReasonCode.ServerBusy], peers.Select(peer => peer.Welcome.ReasonCode));
        peers.ForEach(peer => peer.Dispose());
    }
}
