using System.Net.ServerSentEvents;
using System.Text.Json.Nodes;
using Saito.EndToEnd.Tests.Support;
using Saito.Storage;

namespace Saito.EndToEnd.Tests.Clocks;

/// <summary>A lesson on one server, in which every case streams at once from a student's band of its own.</summary>
public sealed class WrongClockLesson : IAsyncLifetime
{
    public const string Backlog = "backlog";
    public const string HubRepeats = "hub-repeats";

    /// <summary>The case whose band sends all its messages again at the end.</summary>
    public const string SentTwice = "an-hour-slow";

    private const int Classes = 2;
    private const int LeastSeconds = 16;
    private const int MostSeconds = 60;

    /// <summary>Topics under the band's own, and payloads, with names that are not Saito's.</summary>
    public static readonly Dictionary<string, (string Subtopic, string Payload)> OtherNames = new()
    {
        ["bpm"] = ("", """{"bpm":205}"""),
        ["heart_rate"] = ("", """{"heart_rate":205}"""),
        ["heartRate"] = ("", """{"heartRate":205}"""),
        ["SpO2"] = ("", """{"SpO2":75}"""),
        ["HR"] = ("/HR", "205"),
    };

    private static readonly List<string> Cases = [.. WrongClock.All.Keys, .. OtherNames.Keys, HubRepeats, Backlog];

    private readonly Scratch _folder = new();
    private readonly List<JsonNode> _screens = [];
    private SaitoProcess _saito = null!;

    public Api Api => _saito.Api;

    /// <summary>When each round of messages was sent, in Unix milliseconds.</summary>
    public List<long> SentAt { get; } = [];

    public static string DeviceOf(string name) => $"band-{Cases.IndexOf(name)}";

    public static long BacklogTime(long start, int index) => start - 3_600_000 + (index * 2_000);

    public List<JsonNode> UrgentAlertsOf(string name) =>
        [
            .. _screens[Cases.IndexOf(name) / SampleClass.Students]["alerts"]!
                .AsArray()
                .OfType<JsonNode>()
                .Where(alert => (long?)alert["studentId"] == StudentOf(name))
                .Where(alert => "urgent".Equals((string?)alert["severity"], StringComparison.OrdinalIgnoreCase)),
        ];

    public JsonNode TileOf(string name) =>
        _screens
            .SelectMany(screen => screen["tiles"]!.AsArray())
            .Single(tile => (long)tile!["id"]! == StudentOf(name))!;

    public async ValueTask InitializeAsync()
    {
        SampleClass.Create(_folder.Path, "band", classes: Classes);
        _saito = await SaitoProcess.StartAsync(_folder.Path, "--time-zone", "America/Los_Angeles");
        var bands = await Api.AddDevicesAsync(Cases.Count);
        var hub = await Api.AddDeviceAsync("hub", gateway: true);
        var clients = Cases.ToDictionary(
            name => name,
            name => RawMqttClient.Connect(Api.MqttPort, name == HubRepeats ? hub : bands[Cases.IndexOf(name)])
        );

        var toSendAgain = new List<(string Topic, string Payload)>();

        // On a busy machine the messages arrive unevenly, and Saito rightly takes longer to be sure.
        using var timer = new PeriodicTimer(TimeSpan.FromSeconds(1));
        while (SentAt.Count < LeastSeconds || (SentAt.Count < MostSeconds && !await HasSettledAsync()))
        {
            await timer.WaitForNextTickAsync();
            SentAt.Add(TimeProvider.System.UnixNow() / 1000);
            foreach (var (name, client) in clients)
            {
                var (topic, payload) = NextMessage(name);
                client.Send(RawMqttClient.Message(topic, payload, qos: 0));
                if (name == SentTwice)
                {
                    toSendAgain.Add((topic, payload));
                }
            }
        }

        await ReadScreensAsync();
        foreach (var (topic, payload) in toSendAgain)
        {
            clients[SentTwice].Publish(topic, payload);
        }

        await Api.SettleAsync();
        foreach (var client in clients.Values)
        {
            client.Dispose();
        }
    }

    public ValueTask DisposeAsync()
    {
        _saito.Dispose();
        _folder.Dispose();
        return ValueTask.CompletedTask;
    }

    private static long StudentOf(string name) => SampleClass.FirstStudent + Cases.IndexOf(name);

    private (string Topic, string Payload) NextMessage(string name)
    {
        var topic = $"saito/{DeviceOf(name)}";
        var index = SentAt.Count - 1;
        if (name == HubRepeats)
        {
            return ($"zigbee2mqtt/{DeviceOf(name)}", """{"core_temp":40.1}""");
        }

        if (OtherNames.TryGetValue(name, out var other))
        {
            return (topic + other.Subtopic, other.Payload);
        }

        // The danger begins only once the clocks that change have done so.
        var rate = (index < 8 ? 80 : 205) + (index % 2);
        var ts =
            name == Backlog
                ? BacklogTime(SentAt[0], index)
                : WrongClock.All[name].Ts(SentAt[0], SentAt[^1] - SentAt[0]);
        return (topic, $$"""{"timestamp":{{ts}},"hr":{{rate}}}""");
    }

    private async Task<bool> HasSettledAsync()
    {
        await ReadScreensAsync();
        return Cases.All(name => name == Backlog || UrgentAlertsOf(name).Count > 0);
    }

    private async Task ReadScreensAsync()
    {
        _screens.Clear();
        for (var room = 0; room < Classes; room++)
        {
            await using var stream = await Api.Http.GetStreamAsync($"/api/classes/{SampleClass.Id + room}/live");
            var first = await SseParser.Create(stream).EnumerateAsync().FirstAsync();
            _screens.Add(JsonNode.Parse(first.Data)!);
        }
    }
}
