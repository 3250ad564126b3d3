using System.Net;
using System.Net.Http.Json;
using System.Text.Json.Nodes;
using Saito.EndToEnd.Tests.Support;
using Saito.Pipeline;

namespace Saito.EndToEnd.Tests.District;

/// <summary>Two servers behind one Mosquitto.</summary>
public sealed class DistrictTests : IDisposable
{
    private const string Shared = "$share/saito/saito/#";

    private readonly Scratch _folders = new();
    private readonly Broker _broker = new();
    private readonly SaitoProcess[] _servers = new SaitoProcess[2];
    private Backend? _backend;

    public void Dispose()
    {
        Array.ForEach<IDisposable?>([.. _servers, _broker, _backend, _folders], part => part?.Dispose());
    }

    [Theory]
    [InlineData(Shared, Shared)]
    [InlineData("saito/band-0,saito/band-1", "saito/band-2,saito/band-3")]
    public async Task OneServerKilledUnderLoadLosesNothingAndOneJobArchivesItAll(params string[] topics)
    {
        await StartBothAsync(Backend.SqlServer, topics);
        var workload = new Workload(1);
        using var publishers = new Publishers(
            _broker.Port,
            Enumerable.Range(0, 4).Select(number => new Account($"band-{number}", "none"))
        );
        using var stop = new CancellationTokenSource(Wait.HangTimeout);
        var load = DedicatedThread.Run(() => publishers.Run(workload.Write, 16, stop.Token, perSecond: 1_000));
        await Wait.UntilAsync(async () => (await _servers[1].Api.StatsAsync()).Stored > 1_000);

        await StartAsync(1, topics[1]);
        await Wait.UntilAsync(async () => (await _servers[1].Api.StatsAsync()).Stored > 4_000);
        await stop.CancelAsync();
        await load;

        var expected = publishers
            .Acknowledged.SelectMany(
                (count, band) =>
                    Enumerable.Range(0, (int)count).Select(reading => workload.ReadingOf($"band-{band}", band, reading))
            )
            .ToHashSet();
        await Wait.UntilAsync(() => _backend!.CountRows("Readings") >= expected.Count);
        await Task.WhenAll(_servers.Select(server => server.Api.SettleAsync()));
        var job = await _servers[1].Api.JobEndAsync(await _servers[0].Api.StartJobAsync());
        Assert.Equal(("done", expected.Count), ((string?)job["state"], (int)job["rows"]!));
        foreach (var server in _servers)
        {
            var stored = await server.Api.ReadingsAsync();
            Assert.Equal(expected.Count, stored.Count);
            Assert.True(expected.SetEquals(stored));
        }
    }

    [Theory]
    [InlineData(Backend.Sqlite)]
    [InlineData(Backend.SqlServer)]
    public async Task EachMemberOfAShareSeesTheWholeStream(string store)
    {
        await StartBothAsync(store, Shared, Shared);
        using var band = RawMqttClient.Connect(_broker.Port, new Account("band", "none"));

        // The broker deals these out in turn, so by its share alone one server would see 200 in every other reading,
        // and raise an alert. One reading in four is too few.
        var start = DateTimeOffset.UtcNow.ToUnixTimeSeconds() - 40;
        for (var second = 0; second < 40; second++)
        {
            band.Publish(
                "saito/flicker",
                $$"""{"ts":{{start + second}},"hr":{{(second % 4 == 0 ? 200 : 80) + (second % 3)}}}"""
            );
        }

        for (var second = 0; second < 40; second++)
        {
            band.Publish("saito/band", $$"""{"ts":{{start + second}},"hr":{{200 + (second % 3)}}}""");
        }

        foreach (var server in _servers)
        {
            Assert.Equal(40, (await server.Api.SettleAsync(40)).Stored);
            await Wait.UntilAsync(async () => (await AlertsAsync(server)).Count > 0);
            Assert.Equal("/devices/band", (string?)Assert.Single(await AlertsAsync(server))!["link"]);
        }

        if (store == Backend.SqlServer)
        {
            await Wait.UntilAsync(async () =>
                (await Task.WhenAll(_servers.Select(AlertsAsync)))
                    .DistinctBy(alerts => (string?)alerts[0]!["id"])
                    .Count() == 1
            );
            (
                await _servers[0]
                    .Api.Http.PostAsync($"/api/alerts/{(await AlertsAsync(_servers[0]))[0]!["id"]}/acknowledge", null)
            ).EnsureSuccessStatusCode();
            await Wait.UntilAsync(async () => (await AlertsAsync(_servers[1])).Count == 0);
        }
    }

    [Fact]
    public async Task AShareKeepsEveryChangeAndEveryMemberLearnsTheUnits()
    {
        await StartBothAsync(Backend.Sqlite, "$share/saito/#", "$share/saito/#", "--hub-watch", "off");
        using var hub = RawMqttClient.Connect(_broker.Port, new Account("hub", "none"));
        hub.Publish(
            "homeassistant/sensor/node/skin/config",
            """{"state_topic":"node/sensor/skin_temp/state","unit_of_measurement":"°F"}"""
        );
        await Wait.UntilAsync(async () =>
            (await Task.WhenAll(_servers.Select(server => server.Api.GetAsync("/api/hub")))).Sum(link =>
                (int)link["messages"]!
            ) == 3
        );

        foreach (var rate in new[] { 70, 71, 70, 71 })
        {
            hub.Publish("zigbee2mqtt/strap", $$"""{"heart_rate":{{rate}}}""");
        }

        hub.Publish("node/sensor/skin_temp/state", "95");
        hub.Publish("node/sensor/skin_temp/state", "95");

        foreach (var server in _servers)
        {
            await server.Api.SettleAsync(3);
            Assert.Equal(35, Assert.Single(await server.Api.ReadingsAsync("channel=skin_temp")).Value);
            Assert.Equal(2, (await server.Api.ReadingsAsync("channel=hr")).Count);
        }
    }

    [Fact]
    public async Task ADeviceItsMappingsAndASignInMadeOnOneServerHoldOnTheOther()
    {
        await StartBothAsync(Backend.SqlServer, Shared, Shared);
        using var admin = await Staff.FirstAdminAsync(_servers[0]);
        var band = await _servers[0].Api.AddDeviceAsync("band");
        (
            await _servers[0]
                .Api.Http.PutAsJsonAsync("/api/devices/band/mappings", new[] { new { from = "t", to = "skin_temp" } })
        ).EnsureSuccessStatusCode();

        // Cookies go to every port of a host.
        var other = new Uri(_servers[1].Api.Http.BaseAddress!, "/api/devices/band/mappings");
        await Wait.UntilAsync(async () =>
            await admin.Http.GetAsync(other) is { StatusCode: HttpStatusCode.OK } answer
            && await answer.Content.ReadAsStringAsync() != "[]"
        );
        using var peer = RawMqttClient.Connect(_servers[1].Api.MqttPort, band);
        peer.Publish("saito/band/t", "33");

        Assert.Equal("skin_temp", Assert.Single(await _servers[1].Api.ReadingsAsync()).Channel);
    }

    private static async Task<JsonArray> AlertsAsync(SaitoProcess server)
    {
        using var events = new StreamReader(await server.Api.Http.GetStreamAsync("/api/alerts/live"));
        return JsonNode.Parse((await events.ReadLineAsync())!["data: ".Length..])!["alerts"]!.AsArray();
    }

    /// <summary>On the embedded store each has a database of its own.</summary>
    private async Task StartBothAsync(string store, params string[] topicsAndOptions)
    {
        Assert.SkipWhen(Broker.Program is null, Broker.Absent);
        _backend = new Backend(store);
        await _broker.StartAsync();
        await Task.WhenAll(
            StartAsync(0, topicsAndOptions[0], topicsAndOptions[2..]),
            StartAsync(1, topicsAndOptions[1], topicsAndOptions[2..])
        );
    }

    /// <summary>Kills the server first, if it is running.</summary>
    private async Task StartAsync(int number, string topics, params string[] options)
    {
        _servers[number]?.Dispose();
        _servers[number] = null!;
        string[] archive = _backend!.Database is null ? [] : ["--archive", _folders["archive"]];
        _servers[number] = await SaitoProcess.StartAsync(
            _folders[$"{number}"],
            [.. _backend.Arguments, .. archive, "--hub", _broker.Address, "--hub-topics", topics, .. options]
        );
        await Wait.UntilAsync(async () =>
            (string?)(await _servers[number].Api.GetAsync("/api/hub"))["state"] == "connected"
        );
    }
}
