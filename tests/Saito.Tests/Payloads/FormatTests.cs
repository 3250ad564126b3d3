using System.Text;

namespace Saito.Tests.Payloads;

public sealed class FormatTests : IDisposable
{
    private const string Phone = """
        {"messageId":4,"sessionId":"s1","deviceId":"d1","payload":[
          {"name":"accelerometer","time":1789999999350000000,"values":{"x":9.80665,"y":0,"z":-4.903325}},
          {"values":{"bpm":81},"time":1790000000000000000,"name":"heart rate"},
          {"name":"battery","time":1790000000000000000,"values":{"batteryLevel":0.5,"temperature":39}}]}
        """;

    private const string PhoneStored =
        "band/acc_x=1@-0.65 band/acc_y=0@-0.65 band/acc_z=-0.5@-0.65 "
        + "band/battery=50@0 band/battery_temperature=39@0 band/hr=81@0";

    private static readonly (string Topic, string Payload, string Stored)[] Samples =
    [
        ("v1/devices/me/telemetry", """{"heartRate":81,"on":true}""", "band/hr=81@0 band/on=1@0"),
        ("v2/t", """[{"ts":1789999999000,"values":{"bpm":81,"acc":{"x":0.5}}}]""", "band/acc_x=0.5@-1 band/hr=81@-1"),
        ("v2/t", """{"ts":1789999990,"values":{"hr":80}}""", "band/hr=80@-10"),
        (
            "devices/band/messages/events/",
            """{"deviceId":"band","temperature":22,"skinTemp":33}""",
            "band/skin_temp=33@0 band/temperature=22@0"
        ),
        (
            "devices/band/messages/events/$.ct=application%2Fjson",
            """{"ts":1789999999,"hz":2,"COPx":[1,2]}""",
            "band/cop_x=1@-1 band/cop_x=2@-0.5"
        ),
        (
            "tele/tasmota_1A/SENSOR",
            """{"Time":"2026-09-21T07:13:10","DS18B20":{"Id":"01A","Temperature":33.4},"TempUnit":"C"}""",
            "band/DS18B20_Temperature=33.4@-10"
        ),
        (
            "saito/band",
            """{"Time":"2026-09-21T16:13:10+02:00","SI7021-02":{"Temperature":212,"Humidity":40},"TempUnit":"F"}""",
            "band/SI7021-02_Humidity=40@-10 band/SI7021-02_Temperature=100@-10"
        ),
        (
            "zigbee2mqtt/band",
            """{"temperature":24.1,"occupancy":true,"state":"OFF","last_seen":1789999995000}""",
            "band/occupancy=1@-5 band/state=0@-5 band/temperature=24.1@-5"
        ),
        ("zigbee2mqtt/band/battery", "90", "band/battery=90@0"),
        ("school/node/sensor/heart_rate/state", "81.0", "band/hr=81@0"),
        ("node/binary_sensor/seat/state", "ON", "band/seat=1@0"),
        (
            "saito/band",
            """{"id":"A0:9E:1A:00:00:07","rssi":-61,"brand":"Polar","model_id":"H10","bpm":"81"}""",
            "band/hr=81@0 band/rssi=-61@0"
        ),
        (
            "saito/band",
            """{"model_id":"MB/SW","act_bpm":70,"tempc":20,"tempf":68,"batt":9}""",
            "band/battery=9@0 band/hr=70@0 band/tempc=20@0"
        ),
        ("sensor-logger", Phone, PhoneStored),
        ("saito/band", Phone, PhoneStored),
        ("saito/band", "vitals,dev=w7 hr=81i,skin=33.2 1789999999000000000", "band/hr=81@-1 band/skin_temp=33.2@-1"),
        ("saito/band", "sensors skin_temp=33\nroom bpm=81", "band/hr=81@0 band/skin_temp=33@0"),
        (
            "telegraf/pi",
            "# note\r\nmy\\ air,room=a\\,b co2=4e2,open=t,n=3u\r\nbpm value=70\n",
            "band/hr=70@0 band/my air_co2_a,b=400@0 band/my air_n_a,b=3@0 band/my air_open_a,b=1@0"
        ),
        (
            "saito/band",
            """[{"bn":"w7/","bt":1790000000,"bu":"beat/min","n":"hr","v":81},"""
                + """{"n":"hr","t":-2,"v":79},{"n":"skin","u":"Cel","v":33.2}]""",
            "band/hr=79@-2 band/hr=81@0 band/skin_temp=33.2@0"
        ),
    ];

    private readonly TestPipeline _pipeline = new();

    public static TheoryData<string, string, string> Cases => new(Samples);

    public void Dispose() => _pipeline.Dispose();

    [Theory]
    [MemberData(nameof(Cases))]
    public void EachFormatBecomesSaitosChannels(string topic, string payload, string stored)
    {
        _pipeline.Send(payload, topic);

        Assert.Empty(_pipeline.Rejects());
        Assert.Equal(stored, _pipeline.Stored());
    }

    [Theory]
    [InlineData("v2/t", """{"temperature":39,"temp":39,"battery":{"temperature":39},"room":{"skin_temp":39}}""")]
    [InlineData("tele/x/SENSOR", """{"ESP32":{"Temperature":39,"CoreTemp":39}}""")]
    [InlineData("saito/band", "cpu core_temp=39\nroom temperature=39")]
    [InlineData("saito/band", """[{"n":"temp","u":"Cel","v":39},{"n":"skin","u":"%RH","v":39}]""")]
    [InlineData("node/sensor/temperature/state", "39")]
    public void NoOtherTemperaturePassesForAStudents(string topic, string payload)
    {
        _pipeline.Send(payload, topic);

        Assert.NotEmpty(_pipeline.Readings());
        Assert.DoesNotContain(_pipeline.Readings(), reading => reading.Channel is "skin_temp" or "core_temp");
    }

    [Theory]
    [InlineData("""{"heartRate":81,"Time":5}""", "band/hr=81@0")]
    [InlineData("""[{"n":"5","v":1}]""", "band/n=5@0 band/v=1@0")]
    [InlineData("""[{"n":"Ann","hr":81}]""", "band/hr=81@0")]
    [InlineData("""{"Time":"noon","bpm":81,"ts":1789999999}""", "band/hr=81@-1")]
    [InlineData("""{"hz":1,"payload":[1,2]}""", "band/payload=1@-1 band/payload=2@0")]
    public void SaitosOwnJsonIsNeverTakenForAnotherFormat(string payload, string stored)
    {
        _pipeline.Send(payload);

        Assert.Equal(stored, _pipeline.Stored());
    }

    [Theory]
    [InlineData("v2/t", """{"mode":"idle","hr":188}""", "not a number")]
    [InlineData("saito/band", "vitals note=\"a, b=\\\"c\\\" d\",hr=188", "not a number")]
    [InlineData("saito/band", "vitals hr=188\nvitals hr=1 noon", "looks like")]
    [InlineData("saito/band", """[{"n":"photo","vd":"aGk"},{"n":"hr","v":188}]""", "text or binary")]
    [InlineData("tele/x/SENSOR", """{"DS18B20":{"Temperature":nan},"MAX30102":{"HeartRate":188}}""", "missing")]
    [InlineData(
        "sensor-logger",
        """{"payload":[{"name":"location","values":{"speed":-1}},{"name":"watch","values":{"bpm":188}}]}""",
        "missing"
    )]
    public void AValueThatIsNotStoredIsCountedAndShown(string topic, string payload, string reason)
    {
        _pipeline.Send(payload, topic);

        Assert.Equal("band/hr=188@0", _pipeline.Stored());
        Assert.Equal(new(2, 1, 0, 1, 0), _pipeline.Settle());
        Assert.Contains(reason, Assert.Single(_pipeline.Rejects()).Reason, StringComparison.Ordinal);
    }

    [Fact]
    public void OneInstantInFourPrecisionsIsOneRow()
    {
        Array.ForEach(["", "000", "000000", "000000000"], zeros =>
            _pipeline.Send($"vitals,device=w1 hr=80 1789999999{zeros}")
        );

        Assert.Equal("band/hr=80@-1", _pipeline.Stored());
        Assert.Equal(3, _pipeline.Settle().Duplicates);
    }

    [Fact]
    public void ATasmotaWithoutAClockIsStampedAndFlagged()
    {
        _pipeline.Send("""{"Time":"1970-01-01T00:00:09","DS18B20":{"Temperature":33.4}}""", "tele/x/SENSOR");

        Assert.Equal("band/DS18B20_Temperature=33.4@0", _pipeline.Stored());
        Assert.Equal(TestPipeline.Now, _pipeline.Band.LastBadClock);
    }

    [Fact]
    public void EspHomesUnitComesFromItsDiscoveryMessage()
    {
        _pipeline.Send(
            """{"name":"Skin","unit_of_meas":"\u00b0F","stat_t":"node/sensor/skin_temp/state"}""",
            "homeassistant/sensor/node/skin_temp/config",
            isReplay: true
        );
        _pipeline.Send("95", "node/sensor/skin_temp/state");

        Assert.Equal("band/skin_temp=35@0", _pipeline.Stored());
    }

    [Fact]
    public void CorruptedPayloadsOfEveryFormatStoreNothingImpossible()
    {
        var inputs = Samples
            .Select(sample => (sample.Topic, sample.Payload))
            .Concat([
                ("v1/gateway/telemetry", """{"a":[{"ts":7,"values":{"hr":81}}],"b":[{"hz":1,"x":[1,2]}]}"""),
                (
                    "any",
                    """[{"bn":"a/","bv":1e308,"bs":1,"bver":5,"n":"x","t":-1e9,"v":1e308},"""
                        + """{"n":"y","t":-3,"s":2},{"bt":1e9,"vb":true}]"""
                ),
                (
                    "homeassistant/sensor/x/config",
                    """{"unit_of_meas":"K","stat_t":"school/node/sensor/heart_rate/state"}"""
                ),
            ])
            .ToArray();
        Fuzzing.Run(16_000, (pipeline, random, round) =>
        {
            var (topic, payload) = inputs[random.Next(inputs.Length)];
            topic = round % 10 == 0 ? Encoding.UTF8.GetString(Corrupt.Text(topic, random)) : topic;
            pipeline.Send(Corrupt.Text(payload, random), topic, pipeline.Gateway($"hub{round % 20}"));
        });
    }
}
