using System.Text.Json.Nodes;
using Saito.Harness;

namespace Saito.Load;

/// <summary>
/// InfluxDB 1.x on loopback with reporting off, and otherwise its defaults: it syncs its log before each answer.
/// </summary>
internal sealed class Influx : IDisposable
{
    private readonly Scratch _folder = new();
    private readonly Child _server;

    private Influx()
    {
        var port = Ports.Free();
        File.WriteAllText(
            _folder["influxdb.conf"],
            $"""
            reporting-enabled = false
            reporting-disabled = true
            bind-address = "127.0.0.1:{Ports.Free()}"
            [meta]
            dir = '{_folder["meta"]}'
            [data]
            dir = '{_folder["data"]}'
            wal-dir = '{_folder["wal"]}'
            [monitor]
            store-enabled = false
            [http]
            bind-address = "127.0.0.1:{port}"
            log-enabled = false
            """
        );
        _server = new Child(
            Child.Find("influxd") ?? throw new FileNotFoundException("Install influxdb."),
            ["-config", _folder["influxdb.conf"]]
        );
        Http = new HttpClient(new SocketsHttpHandler { UseProxy = false })
        {
            BaseAddress = new Uri($"http://127.0.0.1:{port}"),
        };
    }

    public HttpClient Http { get; }

    public static async Task<Influx> StartAsync()
    {
        var influx = new Influx();
        await Wait.UntilAsync(() =>
            influx._server.Errors.Contains("Listening for signals", StringComparison.Ordinal)
            || influx._server.HasExited
        );
        await influx.QueryAsync("CREATE DATABASE saito");
        return influx;
    }

    public async Task<long> CountValuesAsync() =>
        (await QueryAsync("SELECT COUNT(*) FROM vitals"))["results"]![0]!["series"]![0]!["values"]![0]!
            .AsArray()
            .Skip(1)
            .Sum(count => (long)count!);

    public void Dispose()
    {
        Http.Dispose();
        _server.Dispose();
        _folder.Dispose();
    }

    private async Task<JsonNode> QueryAsync(string query)
    {
        using var answer = await Http.PostAsync($"/query?db=saito&q={Uri.EscapeDataString(query)}", null);
        return JsonNode.Parse(await answer.EnsureSuccessStatusCode().Content.ReadAsStringAsync())!;
    }
}
