using System.Net.ServerSentEvents;
using System.Text.Json.Nodes;

namespace Saito.EndToEnd.Tests.Faults;

/// <summary>The alerts on the live page of the sample class.</summary>
internal sealed class AlertScreen : IDisposable
{
    private readonly Stream _stream;
    private volatile string _newest = """{"alerts":[]}""";

    private AlertScreen(Stream stream)
    {
        _stream = stream;
        _ = FollowAsync();
    }

    public static async Task<AlertScreen> OpenAsync(Api api) =>
        new(await api.Http.GetStreamAsync($"/api/classes/{SampleClass.Id}/live"));

    public bool ShowsUrgent(int seat) =>
        JsonNode.Parse(_newest)!["alerts"]!
            .AsArray()
            .Any(alert =>
                (long?)alert!["studentId"] == SampleClass.FirstStudent + seat && (string?)alert["severity"] == "Urgent"
            );

    public void Dispose() => _stream.Dispose();

    private async Task FollowAsync()
    {
        await foreach (var picture in SseParser.Create(_stream).EnumerateAsync())
        {
            _newest = picture.Data;
        }
    }
}
