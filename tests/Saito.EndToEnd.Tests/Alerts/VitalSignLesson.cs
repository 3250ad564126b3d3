using System.Collections.Concurrent;
using System.Net.ServerSentEvents;
using System.Text.Json.Nodes;
using Saito.EndToEnd.Tests.Support;

namespace Saito.EndToEnd.Tests.Alerts;

/// <summary>One lesson on the real program, in which each band plays one case, all at the same time.</summary>
public sealed class VitalSignLesson : IAsyncLifetime
{
    // Long enough for the rules to learn who wears each new band.
    private const int LeadInSeconds = 7;
    private const int CaseSeconds = 20;
    private const int OutageSeconds = 16;

    // The fields that a band sends in each second of its case, or null for silence.
    private static readonly OrderedDictionary<string, Func<int, string?>> Cases = new()
    {
        ["4 s on, 11 s off"] = second => second % 15 < 4 ? "\"hr\":205" : null,
        ["205 and 102 in turn"] = second => second % 2 == 0 ? "\"hr\":205" : "\"hr\":102",
        ["pulse stops"] = second => second < 2 ? "\"hr\":85,\"skin_temp\":33" : "\"skin_temp\":33",
        ["oxygen stops"] = second => second < 2 ? "\"hr\":85,\"spo2\":98" : "\"hr\":85",
        ["pulse never starts"] = _ => "\"skin_temp\":33",
        ["pulse collapses"] = second => $"\"hr\":{Math.Max(0, 85 - (7 * second))}",
        ["oxygen collapses"] = second => $"\"hr\":85,\"spo2\":{Math.Max(35, 98 - (6 * second))}",
        ["band taken off"] = _ => "\"hr\":0",
        ["stray 255"] = second => second % 5 == 2 ? "\"hr\":255" : "\"hr\":85",
        ["backlog, over"] = second => second < 8 ? "\"hr\":205" : "\"hr\":85",
        ["backlog, going on"] = _ => "\"hr\":205",
    };

    private readonly ConcurrentDictionary<string, JsonNode> _seen = new();
    private SaitoProcess _saito = null!;

    public Scratch Folder { get; } = new();

    public Staff Admin { get; private set; } = null!;

    public static long StudentOf(string name) => SampleClass.FirstStudent + Cases.IndexOf(name);

    /// <summary>Each alert that reached the screen for a case, as it was last shown.</summary>
    public List<JsonNode> AlertsOf(string name) =>
        [.. _seen.Values.Where(alert => (long?)alert["studentId"] == StudentOf(name))];

    public async ValueTask InitializeAsync()
    {
        SampleClass.Create(Folder.Path, "band");
        _saito = await SaitoProcess.StartAsync(Folder.Path);
        Admin = await Staff.FirstAdminAsync(_saito);
        var accounts = await _saito.Api.AddDevicesAsync(Cases.Count);
        await using var screen = await _saito.Api.Http.GetStreamAsync("/api/alerts/live");
        var playing = Task.WhenAll(Cases.Keys.Zip(accounts, PlayAsync));
        await foreach (var picture in SseParser.Create(screen).EnumerateAsync())
        {
            foreach (var alert in JsonNode.Parse(picture.Data)!["alerts"]!.AsArray())
            {
                _seen[$"{alert!["id"]}"] = alert;
            }

            if (playing.IsCompleted)
            {
                break;
            }
        }

        await playing;
    }

    public ValueTask DisposeAsync()
    {
        Admin?.Dispose();
        _saito?.Dispose();
        Folder.Dispose();
        return ValueTask.CompletedTask;
    }

    private async Task PlayAsync(string name, Account account)
    {
        using var band = RawMqttClient.Connect(_saito.Api.MqttPort, account);
        var start = DateTimeOffset.UtcNow.AddSeconds(LeadInSeconds);
        var leadIn = name == "pulse never starts" ? Cases[name](0) : "\"hr\":85";
        var hasOutage = name.StartsWith("backlog", StringComparison.Ordinal);
        for (var second = -LeadInSeconds; second <= CaseSeconds; second++)
        {
            var sendAt = hasOutage && second >= 0 ? Math.Max(second, OutageSeconds) : second;
            var wait = start.AddSeconds(sendAt) - DateTimeOffset.UtcNow;
            await Task.Delay(wait > TimeSpan.Zero ? wait : TimeSpan.Zero);
            var fields = second < 0 ? leadIn : Cases[name](second);
            if (fields is not null)
            {
                var time = start.AddSeconds(second).ToUnixTimeMilliseconds();
                band.Publish($"saito/{account.Name}", $$"""{"ts":{{time}},{{fields}}}""");
            }
        }
    }
}
