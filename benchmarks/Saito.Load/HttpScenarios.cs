using System.Diagnostics;
using System.Globalization;
using System.Text;
using Saito.Harness;

namespace Saito.Load;

/// <summary>
/// Large batches of line protocol over HTTP. Both servers get the same bytes, and have them on disk before they answer.
/// </summary>
internal static class HttpScenarios
{
    private const int ValuesPerRequest = 10_240;
    private const int Senders = 4;
    private const int DevicesEach = 4;
    private const int RequestsPerSecondOfDuration = 200;

    public static async Task LineProtocolAsync(Report report)
    {
        foreach (var fields in new[] { 20, 5, 1 })
        {
            // A fixed amount, made beforehand, so that writing text takes nothing from either server.
            var requests =
                (int)report.Duration.TotalSeconds * RequestsPerSecondOfDuration / Senders / (fields == 1 ? 4 : 1);
            var bodies = Enumerable
                .Range(0, Senders)
                .Select(sender =>
                    Enumerable.Range(0, requests).Select(request => Body(sender, request, fields)).ToList()
                )
                .ToList();
            var values = (long)Senders * requests * ValuesPerRequest;

            double peer;
            using (var influx = await Influx.StartAsync())
            {
                peer = values / await PostAsync(influx.Http, "/write?db=saito", bodies);
                Report.Check(await influx.CountValuesAsync(), values, "Values in InfluxDB");
            }

            using var folder = new Scratch();
            using var saito = await SaitoProcess.StartAsync(folder.Path);
            var gateway = await saito.Api.AddDeviceAsync("gateway", gateway: true);
            using var http = new HttpClient(new SocketsHttpHandler { UseProxy = false })
            {
                BaseAddress = saito.Api.Http.BaseAddress,
            };
            http.DefaultRequestHeaders.Authorization = new("Bearer", gateway.Token);
            var watch = Stopwatch.StartNew();
            var acknowledged = values / await PostAsync(http, "/api/devices/gateway/messages", bodies);
            Report.Check((await saito.Api.SettleAsync(values)).Stored, values, "Readings stored");
            Report.Figure($"InfluxDB, {fields} fields a line", peer, "values/s");
            Report.Figure(
                "Saito, acknowledged",
                acknowledged,
                $"readings/s ({saito.Child.PeakMemoryBytes / 1e6:F0} MB)"
            );
            Report.Figure("Saito, committed", values / watch.Elapsed.TotalSeconds, "readings/s");
            report.AtLeast("Saito's acknowledged rate against InfluxDB's", acknowledged / peer, 1, "x", goal: 2);
        }
    }

    private static byte[] Body(int sender, int request, int fields)
    {
        var text = new StringBuilder();
        var moments = ValuesPerRequest / DevicesEach / Workload.Channels.Length;
        for (long moment = request * moments; moment < (request + 1) * moments; moment++)
        {
            foreach (var device in Enumerable.Range(sender * DevicesEach, DevicesEach))
            {
                foreach (var channels in Workload.Channels.Index().Chunk(fields))
                {
                    text.Append(CultureInfo.InvariantCulture, $"vitals,device=band-{device} ")
                        .AppendJoin(
                            ',',
                            channels.Select(channel =>
                                FormattableString.Invariant(
                                    $"{channel.Item}={Workload.Value(device, (moment * 20) + channel.Index)}"
                                )
                            )
                        )
                        .Append(CultureInfo.InvariantCulture, $" {(Workload.Start + (moment * 10_000)) * 1000}\n");
                }
            }
        }

        return Encoding.UTF8.GetBytes(text.ToString());
    }

    private static async Task<double> PostAsync(HttpClient http, string path, List<List<byte[]>> bodies)
    {
        var watch = Stopwatch.StartNew();
        await Task.WhenAll(
            bodies.Select(async own =>
            {
                foreach (var body in own)
                {
                    using var content = new ByteArrayContent(body);
                    (await http.PostAsync(path, content)).EnsureSuccessStatusCode().Dispose();
                }
            })
        );
        return watch.Elapsed.TotalSeconds;
    }
}
