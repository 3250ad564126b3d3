using Saito.Pipeline.Devices;

namespace Saito.Tests.Payloads;

public sealed class GatewayTests : IDisposable
{
    private const string Strap = """{"id":"a0:9e:1a:00:00:07","brand":"Polar","model_id":"H10","bpm":81}""";

    private readonly TestPipeline _pipeline = new();

    public void Dispose() => _pipeline.Dispose();

    [Theory]
    [InlineData(
        "v1/gateway/telemetry",
        """{"Band 7":[{"ts":1789999999000,"values":{"bpm":81}}],"b":[{"hr":70}]}""",
        "Band 7/hr=81@-1 b/hr=70@0"
    )]
    [InlineData("tele/desk/SENSOR", """{"ANALOG":{"A0":5}}""", "desk/ANALOG_A0=5@0")]
    [InlineData("zigbee2mqtt/room 4/door", """{"contact":false}""", "room 4-door/contact=0@0")]
    [InlineData("school/node/sensor/bpm/state", "81", "school-node/hr=81@0")]
    [InlineData("devices/w7/messages/events", """{"hr":81}""", "w7/hr=81@0")]
    [InlineData(
        "sensor-logger",
        """{"payload":[{"name":"watch","values":{"bpm":81}}],"deviceId":"d1"}""",
        "d1/hr=81@0"
    )]
    [InlineData("saito/hub", "vitals,device=a hr=1\nvitals,device=b hr=2\nvitals hr=3", "a/hr=1@0 b/hr=2@0 hub/hr=3@0")]
    [InlineData(
        "saito/hub",
        """[{"bn":"band/","n":"hr","v":1},{"bn":"x/","n":"hr","v":2},{"bn":"y/","n":"hr","v":3}]""",
        "band/hr=1@0 hub/hr=2@0 hub/y/hr=3@0"
    )]
    public void AGatewaysMessagesGoToTheDevicesThatTheyName(string topic, string payload, string stored)
    {
        _pipeline.Directory.Get("band");
        _pipeline.Send(payload, topic, _pipeline.Gateway());

        Assert.Equal(stored, _pipeline.Stored());
    }

    [Theory]
    [InlineData("v1/gateway/telemetry", """{"other":[{"hr":81}]}""")]
    [InlineData("zigbee2mqtt/other", """{"hr":81}""")]
    [InlineData("devices/other/messages/events/", """{"hr":81}""")]
    public void NoOtherDeviceSpeaksForAnother(string topic, string payload)
    {
        _pipeline.Send(payload, topic);

        Assert.Empty(_pipeline.Readings());
        Assert.Contains("gateway", Assert.Single(_pipeline.Rejects()).Reason, StringComparison.Ordinal);
    }

    [Fact]
    public void AMessageFromABrokerHasToNameItsDevice()
    {
        _pipeline.Send("""{"hr":81}""", "v1/devices/me/telemetry", Device.Link("broker"));

        Assert.Empty(_pipeline.Readings());
        Assert.Contains("which device", Assert.Single(_pipeline.Rejects()).Reason, StringComparison.Ordinal);
    }

    [Fact]
    public void ChatterIsCountedAndIsNoError()
    {
        string[] topics =
        [
            "tele/x/LWT",
            "tele/x/STATE",
            "stat/x/RESULT",
            "tasmota/discovery/A/config",
            "zigbee2mqtt/bridge/devices",
            "zigbee2mqtt/door/availability",
            "zigbee2mqtt/lamp/set/state",
            "node/status",
            "node/debug",
            "node/switch/relay/state",
            "homeassistant/sensor/a/config",
            "home/omg/SYStoMQTT",
            "home/omg/LWT",
            "home/presence/omg",
            "v1/gateway/connect",
            "v1/devices/me/attributes",
        ];
        Array.ForEach(topics, topic => _pipeline.Send("""{"uptime":5}""", topic));

        Assert.Equal(0, _pipeline.Settle().Received);
        Assert.Equal(topics.Length, _pipeline.Directory.Skipped[SkipReason.Chatter]);
    }

    [Fact]
    public void ARetainedValueIsNotStoredAgain()
    {
        Array.ForEach([false, true, true, true], isReplay =>
            _pipeline.Send("78", "node/sensor/hr/state", isReplay: isReplay)
        );

        Assert.Equal("band/hr=78@0", _pipeline.Stored());
    }

    [Fact]
    public void ZigbeesCachedValuesAreNotStoredAgain()
    {
        foreach (
            var payload in new[]
            {
                """{"temperature":24,"humidity":40}""",
                """{"temperature":24,"humidity":41,"x":nan}""",
                """{"temperature":24,"humidity":41}""",
            }
        )
        {
            _pipeline.Send(payload, "zigbee2mqtt/air", _pipeline.Gateway());
            _pipeline.Clock.Advance(TimeSpan.FromMinutes(1));
        }

        Assert.Equal("air/humidity=40@0 air/humidity=41@60 air/temperature=24@0", _pipeline.Stored());
        Assert.Equal(3, _pipeline.Directory.Skipped[SkipReason.Repeat]);
    }

    [Theory]
    [InlineData("home/omg/BTtoMQTT/A09E1A000007")]
    [InlineData("saito/hub/BTtoMQTT/A09E1A000007")]
    public void NothingIsKeptOfAStrangersBluetoothDevice(string topic)
    {
        _pipeline.Send(Strap, topic, _pipeline.Gateway());
        _pipeline.Send(Strap, topic);

        Assert.Equal(0, _pipeline.Settle().Received);
        Assert.Equal(["band", "hub"], _pipeline.Directory.All.Select(device => device.Name).Order());
        Assert.Equal(2, _pipeline.Directory.Skipped[SkipReason.Stranger]);
    }

    [Theory]
    [InlineData("A09E1A000007")]
    [InlineData("A0:9E:1A:00:00:07")]
    public void AStrapThatTwoGatewaysHearIsStoredOnce(string name)
    {
        _pipeline.Directory.Get(name);
        for (var second = 0; second < 2; second++, _pipeline.Clock.Advance(TimeSpan.FromSeconds(1)))
        {
            Array.ForEach(["east", "west"], gateway =>
                _pipeline.Send(Strap, $"home/{gateway}/BTtoMQTT/A09E1A000007", _pipeline.Gateway(gateway))
            );
        }

        Assert.Equal($"{name}/hr=81@0 {name}/hr=81@1", _pipeline.Stored());
    }
}
