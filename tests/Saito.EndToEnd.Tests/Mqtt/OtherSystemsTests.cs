using System.IO.Compression;
using System.Net;
using System.Text;
using Saito.EndToEnd.Tests.Support;

namespace Saito.EndToEnd.Tests.Mqtt;

/// <summary>Devices that were set up for another server, over MQTT and HTTP.</summary>
public sealed class OtherSystemsTests(SharedServer server) : IClassFixture<SharedServer>
{
    [Fact]
    public async Task AThingsBoardDeviceSignsInWithItsTokenAloneUntilItEnds()
    {
        var device = await server.NewDeviceAsync();
        using var peer = RawMqttClient.Connect(server.Api.MqttPort, new Account(device.Token, ""), version: 3);
        peer.Publish("v1/devices/me/telemetry", """{"heartRate":81}""");
        await server.Api.PostAsync($"/api/devices/{device.Name}/token");

        Assert.Null(peer.Receive());
        using var again = RawMqttClient.Connect(server.Api.MqttPort, new Account(device.Token, ""));
        Assert.False(again.IsWelcome);
        Assert.Equal([81], await server.ValuesAsync(device));
    }

    [Fact]
    public async Task AnAzureDeviceSignsInWithItsOwnKindOfUserName()
    {
        var device = await server.NewDeviceAsync();
        using var peer = RawMqttClient.Connect(
            server.Api.MqttPort,
            device with
            {
                Name = $"school.example/{device.Name}/?api-version=2021-04-12",
            },
            version: 3
        );
        peer.Publish($"devices/{device.Name}/messages/events/", """{"bpm":81}""");

        Assert.Equal([81], await server.ValuesAsync(device));
    }

    [Fact]
    public async Task APostThatWasAnsweredSurvivesAKill()
    {
        using var folder = new Scratch();
        using (var saito = await SaitoProcess.StartAsync(folder.Path))
        {
            var device = await saito.Api.AddDeviceAsync("band");
            Assert.Equal(
                HttpStatusCode.OK,
                await PostAsync(
                    saito.Api,
                    "/api/devices/band/messages",
                    device.Token,
                    "vitals hr=81,note=\"x\"",
                    gzip: true
                )
            );
            Assert.Equal(
                HttpStatusCode.OK,
                await PostAsync(saito.Api, $"/api/v1/{device.Token}/telemetry", null, """{"bpm":82}""")
            );
            Assert.Equal(
                HttpStatusCode.OK,
                await PostAsync(saito.Api, "/api/devices/band/messages?topic=node/sensor/hr/state", device.Token, "83")
            );
        }

        using var restarted = await SaitoProcess.StartAsync(folder.Path);
        Assert.Equal([81, 82, 83], (await restarted.Api.ReadingsAsync("channel=hr")).Select(reading => reading.Value));
    }

    [Fact]
    public async Task APostThatCannotBeTakenSaysWhy()
    {
        var device = await server.NewDeviceAsync();
        var other = await server.NewDeviceAsync();
        var route = $"/api/devices/{device.Name}/messages";

        Assert.Equal(HttpStatusCode.Unauthorized, await PostAsync(server.Api, route, other.Token, """{"hr":1}"""));
        Assert.Equal(
            HttpStatusCode.Forbidden,
            await PostAsync(server.Api, $"{route}?topic=saito/{other.Name}", device.Token, """{"hr":1}""")
        );
        Assert.Equal(HttpStatusCode.BadRequest, await PostAsync(server.Api, route, device.Token, "{"));
        Assert.Equal(
            HttpStatusCode.RequestEntityTooLarge,
            await PostAsync(server.Api, route, device.Token, """{"hr":1}""".PadRight(2 << 20), gzip: true)
        );
        Assert.Empty(await server.ValuesAsync(device));
        Assert.Empty(await server.ValuesAsync(other));
    }

    private static async Task<HttpStatusCode> PostAsync(
        Api api,
        string path,
        string? token,
        string payload,
        bool gzip = false
    )
    {
        var body = new MemoryStream();
        using (Stream packer = gzip ? new GZipStream(body, CompressionLevel.Fastest) : body)
        {
            packer.Write(Encoding.UTF8.GetBytes(payload));
        }

        using var content = new ByteArrayContent(body.ToArray())
        {
            Headers = { { "Content-Encoding", gzip ? "gzip" : "identity" } },
        };
        using var http = new HttpClient { BaseAddress = api.Http.BaseAddress };
        http.DefaultRequestHeaders.Authorization = token is null ? null : new("Bearer", token);
        using var response = await http.PostAsync(path, content);
        return response.StatusCode;
    }
}
