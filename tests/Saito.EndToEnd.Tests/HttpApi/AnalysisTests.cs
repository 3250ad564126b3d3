using System.Net.Http.Json;
using System.Text.Json.Nodes;
using Saito.EndToEnd.Tests.Support;

namespace Saito.EndToEnd.Tests.HttpApi;

public sealed class AnalysisTests(SharedServer server) : IClassFixture<SharedServer>
{
    [Fact]
    public async Task ThePreviewMergesChannelsByTime()
    {
        var device = await StoreAsync(1, 60, ("hr", index => index < 30 ? 55 : 165), ("skin_temp", _ => 220));

        var alerts = (await server.Api.GetAsync($"/api/alerts/preview?device={device}")).AsArray();

        Assert.Equal(
            ["sensor_fault technical 2026-09-21T14:13:20Z", "tachycardia urgent 2026-09-21T14:13:55Z"],
            alerts.Select(alert => $"{alert!["kind"]} {alert["severity"]} {alert["start"]}")
        );
        Assert.Single(
            (await server.Api.GetAsync($"/api/alerts/preview?device={device}&to=2026-09-21T14:13:55Z")).AsArray()
        );
    }

    [Theory]
    [InlineData("cop")]
    [InlineData("head")]
    public async Task SwayIsSmoothedUnlessAskedOtherwise(string source)
    {
        var device = await StoreAsync(
            100,
            2000,
            ($"{source}_x", index => 5 + (index / 100.0)),
            ($"{source}_y", index => index % 2 * 0.1)
        );

        Assert.Equal(1, await VelocityAsync($"device={device}"), 0.02);
        Assert.Equal(10.05, await VelocityAsync($"device={device}&filter=none"), 0.02);
    }

    [Fact]
    public async Task CornerCellsGiveSwayGivenTheMatsSize()
    {
        var device = await StoreAsync(
            10,
            200,
            ("load_fl", index => 200 - index),
            ("load_fr", _ => 100),
            ("load_bl", index => index),
            ("load_br", _ => 100)
        );

        Assert.Equal(2, await VelocityAsync($"device={device}&lengthCm=80&widthCm=40"), 0.02);
    }

    [Theory]
    [InlineData("/api/sway?device=nobody", 422, "not enough data")]
    [InlineData("/api/sway?device=mat&filter=kalman", 400, "filter")]
    [InlineData("/api/sway?device=mat&lengthCm=50", 400, "widthCm")]
    [InlineData("/api/alerts/preview", 400, "device")]
    public async Task WhatCannotBeAnsweredSaysWhy(string path, int status, string cause)
    {
        using var response = await server.Api.Http.GetAsync(path);

        Assert.Equal(status, (int)response.StatusCode);
        Assert.Contains(
            cause,
            (string?)(await response.Content.ReadFromJsonAsync<JsonNode>())!["detail"],
            StringComparison.Ordinal
        );
    }

    [Fact]
    public async Task OpenApiDescribesTheRoutes()
    {
        var paths = (await server.Api.GetAsync("/openapi/v1.json"))["paths"]!;

        Assert.All(["/api/sway", "/api/alerts/preview"], path => Assert.NotNull(paths[path]!["get"]!["summary"]));
    }

    private async Task<double> VelocityAsync(string query) =>
        (double)(await server.Api.GetAsync($"/api/sway?{query}"))["meanVelocityCmPerS"]!;

    private async Task<string> StoreAsync(
        int hertz,
        int count,
        params (string Name, Func<int, double> Value)[] channels
    )
    {
        var message = new JsonObject { ["ts"] = 1_790_000_000, ["hz"] = hertz };
        foreach (var (name, value) in channels)
        {
            message[name] = new JsonArray([
                .. Enumerable.Range(0, count).Select(index => JsonValue.Create(value(index))),
            ]);
        }

        var account = await server.NewDeviceAsync();
        using var sensor = RawMqttClient.Connect(server.Api.MqttPort, account);
        sensor.Publish($"saito/{account.Name}", message.ToJsonString());
        return account.Name;
    }
}
