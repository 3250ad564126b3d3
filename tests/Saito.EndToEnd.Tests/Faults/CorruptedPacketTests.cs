using System.Net;
using System.Net.Sockets;
using System.Text;
using MQTTnet.Packets;
using MQTTnet.Protocol;
using Saito.EndToEnd.Tests.Support;

namespace Saito.EndToEnd.Tests.Faults;

public sealed class CorruptedPacketTests
{
    [Theory]
    [InlineData(4)]
    [InlineData(5)]
    public async Task ACorruptedConversationEndsWithoutAFaultAndCostsOthersNothing(int version)
    {
        using var site = new TestInstallation();
        using var saito = await site.StartAsync();
        var account = await saito.Api.AddDeviceAsync("fuzzed");
        var random = FaultRun.NewRandom(TestInstallation.Log);
        using var codec = new RawMqttClient(saito.Api.MqttPort, version);
        var packets = Conversation(account, version == 5).Select(codec.Encode).ToArray();
        var welcomes = 0;
        Assert.True(
            await site.UnderLoadAsync(saito.Api, perSecond: 5, meanwhile: () =>
                Parallel.ForEachAsync(
                    Enumerable.Range(0, FaultRun.Size(500, 50_000)).Select(_ => Corrupted()),
                    new ParallelOptions { MaxDegreeOfParallelism = 8 },
                    async (bytes, _) =>
                    {
                        Interlocked.Add(
                            ref welcomes,
                            await AnswerAsync(saito.Api.MqttPort, bytes) is [0x20, _, _, 0, ..] ? 1 : 0
                        );
                    }
                )
            )
        );

        Assert.InRange(welcomes, FaultRun.Size(200, 20_000), FaultRun.Size(499, 49_999));
        Assert.DoesNotMatch(" (fail|crit): ", saito.Child.Output);
        Assert.Equal(0, (await site.AuditAsync(saito.Api)).Lost);

        // Most of a packet's body is corrupted under a length that still fits, or few would get past the framing.
        byte[] Corrupted()
        {
            var victim = random.Next(packets.Length);
            var body = Corrupt.Bytes(packets[victim][2..].DefaultIfEmpty().ToArray(), random);
            byte[] packet =
                packets[victim][1] < 0x80 && body.Length < 0x80 && random.Next(4) > 0
                    ? [packets[victim][0], (byte)body.Length, .. body]
                    : Corrupt.Bytes(packets[victim], random);
            return [.. packets.SelectMany((whole, index) => index == victim ? packet : whole)];
        }
    }

    private static MqttPacket[] Conversation(Account account, bool withProperties)
    {
        var topic = $"saito/{account.Name}";
        var exactlyOnce = RawMqttClient.Message($"saito/{account.Name}/hr", "81", qos: 2, id: 7);
        if (withProperties)
        {
            exactlyOnce.TopicAlias = 1;
            exactlyOnce.ContentType = "text/plain";
            exactlyOnce.MessageExpiryInterval = 5;
        }

        return
        [
            new MqttConnectPacket
            {
                ClientId = "",
                CleanSession = true,
                KeepAlivePeriod = 60,
                Username = account.Name,
                Password = Encoding.UTF8.GetBytes(account.Token),
                WillFlag = true,
                WillTopic = topic,
                WillMessage = "{}"u8.ToArray(),
                SessionExpiryInterval = 1,
                ReceiveMaximum = 9,
            },
            RawMqttClient.Message(topic, """{"hr":80}"""),
            exactlyOnce,
            new MqttPubRelPacket { PacketIdentifier = 7 },
            new MqttSubscribePacket
            {
                PacketIdentifier = 8,
                TopicFilters = [new() { Topic = "a/#", QualityOfServiceLevel = MqttQualityOfServiceLevel.AtLeastOnce }],
            },
            new MqttUnsubscribePacket { PacketIdentifier = 9, TopicFilters = ["a/+"] },
            MqttPingReqPacket.Instance,
            new MqttDisconnectPacket(),
        ];
    }

    /// <summary>All that the server says before it closes the connection, which it must do.</summary>
    private static async Task<byte[]> AnswerAsync(int port, byte[] bytes)
    {
        using var client = new TcpClient { LingerState = new(true, 0) };
        using var giveUp = new CancellationTokenSource(Wait.HangTimeout);
        using var answer = new MemoryStream();
        await client.ConnectAsync(IPAddress.Loopback, port, giveUp.Token);
        var stream = client.GetStream();
        try
        {
            await stream.WriteAsync(bytes, giveUp.Token);
            client.Client.Shutdown(SocketShutdown.Send);
            await stream.CopyToAsync(answer, giveUp.Token);
        }
        catch (Exception error) when (error is IOException or SocketException)
        {
            // A reset is a close too.
        }

        return answer.ToArray();
    }
}
