using System.Net.ServerSentEvents;
using System.Text.Json.Nodes;

namespace Saito.EndToEnd.Tests.Faults;

/// <summary>The alerts on the live page of the sample class.</summary>
internal sealed class AlertScreen : IDisposable
{
    private readonly Stream _stream;
    private readonly List<string> _history = [];
    private volatile string _newest = """{"alerts":[]}""";

    private AlertScreen(Stream stream)
    {
        _stream = stream;
        _ = FollowAsync();
    }

    /// <summary>The banner above the tiles.</summary>
    public string Notice => (string?)JsonNode.Parse(_newest)!["notice"] ?? "";

    public List<JsonNode> Alerts => AlertsOf(_newest);

    /// <summary>Every state in which the screen has shown any alert.</summary>
    public List<JsonNode> EverShown
    {
        get
        {
            lock (_history)
            {
                return [.. _history.SelectMany(AlertsOf)];
            }
        }
    }

    public static async Task<AlertScreen> OpenAsync(Api api) =>
        new(await api.Http.GetStreamAsync($"/api/classes/{SampleClass.Id}/live"));

    public static bool IsUrgentFor(JsonNode alert, int seat) =>
        (long?)alert["studentId"] == SampleClass.FirstStudent + seat && (string?)alert["severity"] == "Urgent";

    public bool ShowsUrgent(int seat) => Alerts.Exists(alert => IsUrgentFor(alert, seat));

    public bool Shows(string kind) => Alerts.Exists(alert => (string?)alert["kind"] == kind);

    public void Dispose() => _stream.Dispose();

    private static List<JsonNode> AlertsOf(string snapshot) =>
        [.. JsonNode.Parse(snapshot)!["alerts"]!.AsArray().OfType<JsonNode>()];

    private async Task FollowAsync()
    {
        await foreach (var snapshot in SseParser.Create(_stream).EnumerateAsync())
        {
            lock (_history)
            {
                _history.Add(snapshot.Data);
            }

            _newest = snapshot.Data;
        }
    }
}
