using System.Diagnostics;
using System.IO.Compression;
using System.Net;
using System.Text;
using System.Text.Json.Nodes;
using MQTTnet.Packets;
using MQTTnet.Protocol;
using Saito.EndToEnd.Tests.Support;
using Saito.Pipeline;

namespace Saito.EndToEnd.Tests.Faults;

/// <summary>
/// Each limit that the docs state, at it and past it. ProtocolTests has those on a packet's size and on messages in
/// flight.
/// </summary>
public sealed class LimitTests(CappedServer server) : IClassFixture<CappedServer>
{
    private const string LongOnly = "This limit takes long to reach. Set SAITO_FAULTS=long.";

    private Api Api => server.Saito.Api;

    /// <summary>A payload is its start, its middle again and again with # as a counter, and its end.</summary>
    [Theory]
    [InlineData("{\"hz\":1000,\"x\":[", "1,", "1]}")]
    [InlineData("[", "{\"x\":1},", "{\"x\":1}]")]
    [InlineData("[", "{\"ts\":0,\"x\":1},", "{}]")]
    [InlineData("[", "{\"hz\":9,\"x\":[1]},", "{}]")]
    [InlineData("{", "\"c#\":1,", "\"x\":1}")]
    [InlineData("{", "\"x\":1,", "\"x\":1}")]
    [InlineData("{\"x\":1,", "\"c#\":\"?\",", "\"y\":1}")]
    [InlineData("{\"grid\":[", "[1],", "[1]]}")]
    [InlineData("[", "{\"grid\":[[1]]},", "{}]")]
    [InlineData("{\"x\":0.", "9", "}")]
    [InlineData("{\"x\":1,\"", "n", "\":1}")]
    [InlineData("[{\"bn\":\"a\",\"v\":1},", "{\"t\":-#,\"v\":1},", "{\"v\":1}]")]
    [InlineData("", "m x=1\n", "")]
    [InlineData("m", ",t#=a", " x=1\nm y=1")]
    [InlineData("m ", "f#=1,", "x=1")]
    public async Task TheCostliestPayloadsOfTheLargestSizeAreTaken(string start, string middle, string end)
    {
        var payload = new StringBuilder(start);
        for (var n = 0; payload.Length + middle.Length + end.Length + 6 < Limits.PacketBytes; n++)
        {
            payload.Append(middle.Replace("#", $"{n}", StringComparison.Ordinal));
        }

        Assert.InRange(
            (
                await SendAsync(
                    await server.AddDeviceAsync(),
                    payload.Append(end).ToString().PadRight(Limits.PacketBytes)
                )
            ).Accepted,
            1,
            Limits.PacketBytes
        );
    }

    [Fact]
    public async Task APayloadPastTheLargestSizeIsRefusedAlsoIfItIsPacked()
    {
        var device = await server.AddDeviceAsync();
        Assert.Equal(
            HttpStatusCode.RequestEntityTooLarge,
            (await server.PostAsync(Messages(device), new string(' ', Limits.PacketBytes + 1), device)).Status
        );

        using var packed = new MemoryStream();
        using (var gzip = new GZipStream(packed, CompressionLevel.Fastest))
        {
            gzip.Write(new byte[64 << 20]);
        }

        using var content = new ByteArrayContent(packed.ToArray()) { Headers = { ContentEncoding = { "gzip" } } };
        Assert.Equal(
            HttpStatusCode.RequestEntityTooLarge,
            (await server.PostAsync(Messages(device), content, device)).Status
        );
    }

    [Fact]
    public async Task NestingNamesRatesSpansAndChannelsAreTakenUpToTheirLimits()
    {
        var device = await server.AddDeviceAsync();
        Func<int, string>[] payloads =
        [
            past => $"{{\"x\":1,\"deep\":{Repeat("[", 15 + past)}{Repeat("]", 15 + past)}}}",
            past => $"{{\"{Repeat("é", 64)}{Repeat("n", past)}\":1}}",
            past => $"{{\"hz\":{1_000_000 + past},\"x\":[1,2]}}",
            past => $"{{\"ts\":1700000000,\"hz\":0.0625,\"x\":[{Repeat("1,", (7 * 86_400 / 16) + past)}1]}}",
        ];
        foreach (var payload in payloads)
        {
            Assert.NotEqual(0, (await SendAsync(device, payload(0))).Accepted);
            Assert.Equal(0, (await SendAsync(device, payload(1))).Accepted);
        }

        Assert.Equal((512, 1), await SendAsync(await server.AddDeviceAsync(), $"{{{Join(513, n => $"\"c{n}\":1")}}}"));
    }

    [Fact]
    public async Task ConnectsAliasesAndConnectionsAreTakenUpToTheirLimits()
    {
        var device = await server.AddDeviceAsync();
        var port = Api.MqttPort;
        foreach (var past in new[] { 0, 1 })
        {
            using var peer = new RawMqttClient(port);
            var connect = new MqttConnectPacket
            {
                ClientId = Repeat("i", 16_000),
                Username = device.Name,
                Password = Encoding.UTF8.GetBytes(device.Token),
            };
            connect.ClientId += Repeat("i", (16 << 10) + past - peer.Encode(connect).Length);
            peer.Send(connect);
            Assert.Equal(past == 0, peer.Receive() is MqttConnAckPacket { ReasonCode: MqttConnectReasonCode.Success });
        }

        foreach (var (alias, length, isTaken) in new[] { (256, 512, true), (257, 512, false), (256, 513, false) })
        {
            using var peer = RawMqttClient.Connect(port, device);
            var message = RawMqttClient.Message(Repeat("t", length), "1");
            message.TopicAlias = (ushort)alias;
            peer.Send(message);
            Assert.Equal(isTaken, peer.Receive() is MqttPubAckPacket);
        }

        var crowded = await server.AddDeviceAsync();
        var peers = Enumerable
            .Range(0, 1_001)
            .Select(n => RawMqttClient.Connect(port, crowded, adjust: connect => connect.ClientId = $"{n}"))
            .ToList();
        Assert.Equal(1_000, peers.FindIndex(peer => !peer.IsWelcome));
        peers.ForEach(peer => peer.Dispose());
    }

    [Fact]
    public async Task AConnectAndALargePacketHaveTheirTimeAndNoMore()
    {
        Assert.SkipUnless(FaultRun.IsLong, LongOnly);
        var watch = Stopwatch.StartNew();
        using var silent = new RawMqttClient(Api.MqttPort);
        using var slow = RawMqttClient.Connect(Api.MqttPort, await server.AddDeviceAsync());
        slow.SendBytes([0x32, 0xF0, 0xFF, 0x3F, 0]);

        Assert.Null(silent.Receive());
        Assert.InRange(watch.Elapsed.TotalSeconds, 10, 29);
        slow.ExpectDisconnect(MqttDisconnectReasonCode.KeepAliveTimeout);
        Assert.InRange(watch.Elapsed.TotalSeconds, 30, 60);
    }

    [Fact]
    public async Task DevicesAndChannelsInAllAreTakenUpToTheirLimits()
    {
        Assert.SkipUnless(FaultRun.IsLong, LongOnly);
        await using var own = new CappedServer();
        await own.InitializeAsync();
        var gateway = await own.AddDeviceAsync(gateway: true);

        // The gateway is the first device.
        Assert.Equal(
            5 * (Limits.Devices - 1),
            await SendAllAsync(Limits.Devices, """{"a":1,"b":1,"c":1,"d":1,"e":1}""")
        );
        Assert.Equal(5, await SendAllAsync(2_000, """{"f":1}"""));
        await Wait.UntilAsync(async () => (await own.Saito.Api.StatsAsync()).Stored == Limits.Series);
        TestInstallation.Log($"The server peaked at {own.Saito.Child.PeakMemoryBytes >> 20} MB.");

        async Task<int> SendAllAsync(int devices, string values)
        {
            var accepted = 0;
            foreach (var some in Enumerable.Range(0, devices).Chunk(2_000))
            {
                var (_, text) = await own.PostAsync(
                    Messages(gateway) + "?topic=v1/gateway/telemetry",
                    $"{{{string.Join(',', some.Select(n => $"\"d{n}\":[{values}]"))}}}",
                    gateway
                );
                accepted += (int?)JsonNode.Parse(text)!["accepted"] ?? 0;
            }

            return accepted;
        }
    }

    [Fact]
    public async Task AnImportTakesLinesAndColumnsUpToTheirLimits()
    {
        const string Import = "/api/import?device=imported";
        foreach (var (past, status) in new[] { (0, HttpStatusCode.OK), (1, HttpStatusCode.UnprocessableEntity) })
        {
            await ExpectAsync(
                status,
                "characters",
                "{\"ts\":1700000000,\"c1\":1}".PadRight(Limits.PacketBytes + past) + "\n"
            );
            await ExpectAsync(
                status,
                "characters",
                "time,c1\n" + "1700000000,1".PadRight(Limits.PacketBytes + past, ',') + "\n"
            );
            await ExpectAsync(
                status,
                "512 columns",
                $"time,{Join(511 + past, n => $"c{n}")}\n1700000000,{Join(511 + past, _ => "1")}\n"
            );
        }

        // One row that never ends, in short lines and small cells.
        await ExpectAsync(
            HttpStatusCode.UnprocessableEntity,
            "characters",
            "time,c1\n1700000000" + Repeat(",\"\n\"", FaultRun.Size(1, 30) << 20)
        );

        async Task ExpectAsync(HttpStatusCode status, string refusal, string file)
        {
            var answer = await server.PostAsync(Import, file);
            Assert.True(
                answer.Status == status
                    && (status == HttpStatusCode.OK || answer.Text.Contains(refusal, StringComparison.Ordinal)),
                answer.ToString()
            );
        }
    }

    [Fact]
    public async Task ARosterIsTakenUpToItsLimits()
    {
        const string Preview = "/api/roster/preview?name=roster.csv";
        static string Roster(int rows) =>
            $"Name,Class\n{string.Concat(Enumerable.Range(1, rows - 1).Select(n => $"Student {n},Class {n / 30}\n"))}";

        Assert.Equal(HttpStatusCode.OK, (await server.PostAsync(Preview, Roster(20_000))).Status);
        Assert.Equal(HttpStatusCode.BadRequest, (await server.PostAsync(Preview, Roster(20_002))).Status);
        Assert.Equal(
            HttpStatusCode.RequestEntityTooLarge,
            (await server.PostAsync(Preview, Roster(2).PadRight((5 << 20) + 1))).Status
        );
        Assert.Equal(
            HttpStatusCode.BadRequest,
            (await server.PostAsync(Preview, Roster(2).PadRight(5_000_000, ','))).Status
        );
    }

    private static string Repeat(string text, int times) => new StringBuilder().Insert(0, text, times).ToString();

    private static string Join(int count, Func<int, string> item) =>
        string.Join(',', Enumerable.Range(0, count).Select(item));

    private static string Messages(Account device) => $"/api/devices/{device.Name}/messages";

    /// <summary>A payload that gives no reading at all is a 400, and counts as one reject.</summary>
    private async Task<(int Accepted, int Rejected)> SendAsync(Account device, string payload)
    {
        var (status, text) = await server.PostAsync(Messages(device), payload, device);
        Assert.True(status is HttpStatusCode.OK or HttpStatusCode.BadRequest, text);
        var receipt = JsonNode.Parse(text)!;
        return ((int?)receipt["accepted"] ?? 0, (int?)receipt["rejected"] ?? 1);
    }
}
