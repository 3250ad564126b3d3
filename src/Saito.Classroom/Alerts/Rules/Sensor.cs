using System.Collections.Frozen;
using Saito.Classroom.Sway;
using Saito.Pipeline.Payloads;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>A channel that the rules know, and the values that a working sensor can give.</summary>
/// <param name="Part">Which axis or corner of its sensor it is.</param>
/// <param name="FaultSeconds">How long impossible values must last. Optical sensors give a few whenever they slip.</param>
/// <param name="StuckMinutes">How long one unchanging value is believable, or 0 for ever.</param>
internal sealed record Sensor(
    string Channel,
    SensorKind Kind,
    string Label,
    string Unit,
    double Minimum,
    double Maximum,
    int Part = 0,
    int FaultSeconds = 0,
    int StuckMinutes = 0
)
{
    /// <summary>The <see cref="Part"/> of a channel that carries the whole load.</summary>
    public const int Whole = -1;

    public static readonly Sensor[] All =
    [
        .. new Sensor[]
        {
            new("hr", SensorKind.Heart, "Heart rate", "beats/min", 20, 320, FaultSeconds: 5, StuckMinutes: 3),
            new("spo2", SensorKind.Oxygen, "Oxygen", "%", 40, 100, FaultSeconds: 5),
            new("bp_sys", SensorKind.Pressure, "Systolic pressure", "mmHg", 40, 300),
            new("bp_dia", SensorKind.Pressure, "Diastolic pressure", "mmHg", 20, 200, Part: 1),
            new("skin_temp", SensorKind.Skin, "Skin temperature", "°C", 5, 45, StuckMinutes: 20),
            new("core_temp", SensorKind.Core, "Core temperature", "°C", 25, 45, StuckMinutes: 60),
            Load("load", Whole),
            Load(MatFrame.Channel, Whole),
        }
            .Concat(
                "xyz".Select(
                    (axis, part) => new Sensor($"acc_{axis}", SensorKind.Wrist, "Acceleration", "g", -32, 32, part)
                )
            )
            .Concat(MatLoad.CornerChannels.Select(Load))
            .Concat(
                SwayChannels.Positions.Select(channel => new Sensor(
                    channel,
                    SensorKind.Position,
                    "Position",
                    "cm",
                    -10_000,
                    10_000
                ))
            )
            .Select((sensor, index) => sensor with { Index = index }),
    ];

    private static readonly FrozenDictionary<string, Sensor> ByChannel = All.ToFrozenDictionary(sensor =>
        sensor.Channel
    );

    /// <summary>Its place in <see cref="All"/>.</summary>
    public int Index { get; private init; }

    public static Sensor? Of(string channel) => ByChannel.GetValueOrDefault(channel);

    private static Sensor Load(string channel, int part) =>
        new(channel, SensorKind.Weight, "Load", "N", -1000, double.MaxValue, part, FaultSeconds: 5);
}
