using System.Globalization;
using System.Text;
using BenchmarkDotNet.Attributes;
using Saito.Pipeline.Devices;
using Saito.Pipeline.Ingest;
using Saito.Storage;

namespace Saito.Benchmarks;

/// <summary>
/// A message from its topic and bytes to checked rows. Times are for one message, and the number in a name is its
/// readings.
/// </summary>
public class PayloadBenchmarks
{
    private const int Messages = 256;

    private static readonly string[] Channels =
    [
        .. "hr skin_temp spo2 bp_sys bp_dia acc_x acc_y acc_z".Split(),
        .. Enumerable.Range(1, 12).Select(number => $"seat{number}"),
    ];

    private static readonly Dictionary<string, (string Topic, int Readings, Func<Varied, long, string> Write)> Shapes =
        new()
        {
            ["JSON 1"] = ("saito/band", 1, (v, time) => $"{{\"ts\":{time / 1000},{Fields(v, 1)}}}"),
            ["JSON 20"] = ("saito/band", 20, (v, time) => $"{{\"ts\":{time / 1000},{Fields(v, 20)}}}"),
            ["JSON, ISO time 20"] = ("saito/band", 20, (v, time) =>
                $"{{{Fields(v, 20)},\"ts\":\"{UnixTime.ToDateTime(time):O}\"}}"
            ),
            ["JSON arrays 150"] = ("saito/band", 150, (v, time) =>
                $"{{\"ts\":{time},\"hz\":50,{Each(3, axis => AxisArray(v, axis))}}}"
            ),
            ["Mat frame 16x16"] = ("saito/band", 1, (v, time) => $"{{\"ts\":{time},\"grid\":{v.Grid(16)}}}"),
            ["Badge 1"] = ("saito/band", 1, (v, time) =>
                $"{{\"ts\":{time},\"checkin\":\"{v.Random.Next(1, 1_000_000):D8}\"}}"
            ),
            ["Bare number 1"] = ("saito/band/hr", 1, (v, _) => Number(v)),
            ["SenML 20"] = ("senml", 20, (v, time) =>
                $"[{{\"bn\":\"band/\",\"bt\":{time / UnixTime.Second}}},{Each(20, i => SenMlRecord(v, i))}]"
            ),
            ["Line protocol 20"] = ("influx", 20, (v, time) =>
                $"vitals,device=band {Each(20, i => $"{Channels[i]}={Number(v)}")} {time}000"
            ),
            ["ThingsBoard 20"] = ("v1/devices/me/telemetry", 20, (v, time) =>
                $"{{\"ts\":{time / 1000},\"values\":{{{Fields(v, 20)}}}}}"
            ),
            ["TB gateway 20"] = ("v1/gateway/telemetry", 20, (v, time) =>
                $"{{{Each(4, i => $"\"band-{i}\":[{{\"ts\":{time / 1000},\"values\":{{{Fields(v, 5)}}}}}]")}}}"
            ),
            ["Azure IoT Hub 20"] = ("devices/band/messages/events/", 20, (v, _) => $"{{{Fields(v, 20)}}}"),
            ["Tasmota 2"] = ("tele/band/SENSOR", 2, (v, time) =>
                $"{{\"Time\":\"{UnixTime.ToDateTime(time):s}\","
                + $"\"AM2301\":{{\"Temperature\":{Number(v)},\"Humidity\":{Number(v)}}},\"TempUnit\":\"F\"}}"
            ),
            ["ESPHome 1"] = ("band/sensor/heart_rate/state", 1, (v, _) => Number(v)),
            ["ESPHome discovery 0"] = ("homeassistant/sensor/band/skin/config", 0, (v, _) =>
                $"{{\"name\":\"Skin\",\"unit_of_meas\":\"°F\","
                + $"\"stat_t\":\"band/sensor/skin{v.Random.Next(20)}/state\",\"dev\":{{\"ids\":\"a4cf12\"}}}}"
            ),
            ["Zigbee2MQTT 3"] = ("zigbee2mqtt/band", 3, (v, time) =>
                $"{{{Each(3, i => $"\"{Channels[8 + i]}\":{Number(v, Numbers.Full)}")},\"last_seen\":{time / 1000}}}"
            ),
            ["Theengs 2"] = ("home/gateway/BTtoMQTT/A09E1A000007", 2, (v, _) =>
                $"{{\"id\":\"A0:9E:1A:00:00:07\",\"model_id\":\"H10\","
                + $"\"bpm\":{Number(v, Numbers.Whole)},\"tempc\":{Number(v)}}}"
            ),
            ["Sensor Logger 30"] = ("sensor-logger", 30, (v, time) =>
                $"{{\"messageId\":1,\"deviceId\":\"band\",\"payload\":["
                + Each(10, i => GyroscopeEntry(v, time + (i * 10_000)))
                + "]}"
            ),
        };

    private (string Topic, int Readings, byte[][] Payloads) _messages;
    private Device _sender = null!;
    private Intake _intake = null!;

    public static IEnumerable<string> Formats => Shapes.Keys;

    [ParamsSource(nameof(Formats))]
    public string Format { get; set; } = "";

    [GlobalSetup]
    public void Setup()
    {
        var varied = new Varied();
        var directory = new DeviceDirectory();
        var (topic, readings, write) = Shapes[Format];
        _messages = (
            topic,
            readings,
            [
                .. Enumerable
                    .Range(0, Messages)
                    .Select(message => Encoding.UTF8.GetBytes(write(varied, varied.Time(5L * message)))),
            ]
        );
        directory.Get("A09E1A000007");
        _sender = directory.Get("band");
        _sender.IsGateway = !topic.StartsWith("saito/", StringComparison.Ordinal);

        // An intake that only watches has no use for a journal.
        _intake = new Intake(null!, directory, TimeProvider.System, TimeZoneInfo.Utc, []) { Use = IntakeUse.Watch };
    }

    [Benchmark(OperationsPerInvoke = Messages)]
    public void Parse()
    {
        foreach (var payload in _messages.Payloads)
        {
            _intake.Accept(_sender, _messages.Topic, payload);
        }

        Varied.Check(_intake.Accepted, Messages * _messages.Readings);
        Varied.Check(_intake.Rejected.Values, 0);
        _ = _intake.Commit();
    }

    private static string AxisArray(Varied varied, int axis) =>
        $"\"{Channels[5 + axis]}\":[{Each(50, _ => Number(varied))}]";

    private static string SenMlRecord(Varied varied, int channel) =>
        $"{{\"n\":\"{Channels[channel]}\",\"v\":{Number(varied)}}}";

    private static string GyroscopeEntry(Varied varied, long time)
    {
        var values = Each(3, axis => $"\"{"xyz"[axis]}\":{Number(varied, Numbers.Full)}");
        return $"{{\"name\":\"gyroscope\",\"time\":{time}000,\"values\":{{{values}}}}}";
    }

    private static string Number(Varied varied, Numbers? kind = null) =>
        (kind is { } only ? varied.Value(only) : varied.Value()).ToString(CultureInfo.InvariantCulture);

    private static string Fields(Varied varied, int count) =>
        Each(count, index => $"\"{Channels[index]}\":{Number(varied)}");

    private static string Each(int count, Func<int, string> write) =>
        string.Join(',', Enumerable.Range(0, count).Select(write));
}
