using System.Net;
using System.Text;
using Saito.EndToEnd.Tests.Support;

namespace Saito.EndToEnd.Tests.Mqtt;

public sealed class MappingTests(SharedServer server) : IClassFixture<SharedServer>
{
    [Fact]
    public async Task AMappingHoldsForEveryFormatOfItsDeviceAndOutlastsAKill()
    {
        using var folder = new Scratch();
        Account[] bands;
        using (var first = await SaitoProcess.StartAsync(folder.Path))
        {
            bands = [.. await first.Api.AddDevicesAsync(2)];
            Assert.Equal(
                HttpStatusCode.OK,
                await PutAsync(
                    first.Api,
                    "band-0",
                    """[{"from":"DS18B20_Temperature","to":"skin_temp"},{"from":"t2","to":"skin_temp","unit":"F"}]"""
                )
            );
        }

        using var saito = await SaitoProcess.StartAsync(folder.Path);
        foreach (var band in bands)
        {
            using var peer = RawMqttClient.Connect(saito.Api.MqttPort, band);
            peer.Publish("tele/x/SENSOR", """{"DS18B20":{"Temperature":33}}""");
            peer.Publish($"saito/{band.Name}", """{"t2":95,"hr":81}""");
            peer.Publish($"saito/{band.Name}", """[{"n":"t2","v":104}]""");
        }

        Assert.Equal(
            [("band-0", 33), ("band-0", 35), ("band-0", 40)],
            (await saito.Api.ReadingsAsync("channel=skin_temp")).Select(reading => (reading.Device, reading.Value))
        );
        Assert.Equal(new Stats(8, 8, 0, 0, 0), await saito.Api.SettleAsync());
        Assert.Equal(2, (await saito.Api.GetAsync("/api/devices/band-0/mappings")).AsArray().Count);
    }

    [Fact]
    public async Task APreviewShowsWhatAPayloadBecomesAndLeavesNoTrace()
    {
        var gateway = await server.NewDeviceAsync(gateway: true);

        var preview = await server.Api.PostAsync(
            $"/api/devices/{gateway.Name}/preview",
            new { topic = "v1/gateway/telemetry", payload = """{"new":[{"bpm":81,"mode":"idle"}]}""" }
        );

        var reading = Assert.Single(preview["readings"]!.AsArray())!;
        Assert.Equal(
            ("new", "hr", 81),
            ((string?)reading["device"], (string?)reading["channel"], (int)reading["value"]!)
        );
        Assert.Contains("mode", (string?)Assert.Single(preview["rejects"]!.AsArray()), StringComparison.Ordinal);
        Assert.Equal(0, (await server.Api.StatsAsync()).Received);
        Assert.Equal(HttpStatusCode.NotFound, (await server.Api.Http.GetAsync("/api/devices/new")).StatusCode);
    }

    [Theory]
    [InlineData("""[{"from":"a","to":"skin_temp","unit":"mm"}]""")]
    [InlineData("""[{"from":"a","to":"b","unit":"furlong"}]""")]
    [InlineData("""[{"from":"a","to":"b"},{"from":"a","to":"c"}]""")]
    [InlineData("""[{"from":"a"}]""")]
    [InlineData("[null]")]
    public async Task AMappingThatCannotWorkIsRefused(string mappings) =>
        Assert.Equal(
            HttpStatusCode.BadRequest,
            await PutAsync(server.Api, (await server.NewDeviceAsync()).Name, mappings)
        );

    private static async Task<HttpStatusCode> PutAsync(Api api, string device, string mappings) =>
        (
            await api.Http.PutAsync(
                $"/api/devices/{device}/mappings",
                new StringContent(mappings, Encoding.UTF8, "application/json")
            )
        ).StatusCode;
}
