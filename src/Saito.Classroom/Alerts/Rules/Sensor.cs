using System.Collections.Frozen;
using Saito.Classroom.Sway;
using Saito.Pipeline.Payloads;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>A channel that the rules know.</summary>
/// <param name="Part">Which axis or corner of its sensor it is.</param>
/// <param name="FaultSeconds">How long impossible values must last. Optical sensors give a few when they slip.</param>
/// <param name="StuckMinutes">How long one unchanging value is believable, or 0 for ever.</param>
/// <param name="NoValueCode">A plausible value that sensors also send when they have none.</param>
internal sealed record Sensor(
    string Channel,
    SensorKind Kind,
    string Label,
    string Unit,
    int Part = 0,
    int FaultSeconds = 0,
    int StuckMinutes = 0,
    double NoValueCode = double.NaN
)
{
    /// <summary>The <see cref="Part"/> of a channel that carries the whole load.</summary>
    public const int Whole = -1;

    public static readonly Sensor[] All = [.. Known().Select((sensor, index) => sensor with { Index = index })];

    private static readonly FrozenDictionary<string, Sensor> ByChannel = All.ToFrozenDictionary(sensor =>
        sensor.Channel
    );

    /// <summary>Its place in <see cref="All"/>.</summary>
    public int Index { get; private init; }

    public double Minimum { get; } = PlausibleRange.Of(Channel).Minimum;

    public double Maximum { get; } = PlausibleRange.Of(Channel).Maximum;

    public static Sensor? Of(string channel) => ByChannel.GetValueOrDefault(channel);

    private static Sensor[] Known() =>
        [
            new("hr", SensorKind.Heart, "Heart rate", "beats/min", FaultSeconds: 5, StuckMinutes: 3, NoValueCode: 255),
            new("spo2", SensorKind.Oxygen, "Oxygen", "%", FaultSeconds: 5),
            new("bp_sys", SensorKind.Pressure, "Systolic pressure", "mmHg"),
            new("bp_dia", SensorKind.Pressure, "Diastolic pressure", "mmHg", Part: 1),
            new("skin_temp", SensorKind.Skin, "Skin temperature", "°C", StuckMinutes: 20),
            new("core_temp", SensorKind.Core, "Core temperature", "°C", StuckMinutes: 60),
            Load("load", Whole),
            Load(MatFrame.Channel, Whole),
            new("acc_x", SensorKind.Wrist, "Acceleration", "g", Part: 0),
            new("acc_y", SensorKind.Wrist, "Acceleration", "g", Part: 1),
            new("acc_z", SensorKind.Wrist, "Acceleration", "g", Part: 2),
            .. MatLoad.CornerChannels.Select(Load),
            .. SwayChannels.Positions.Select(channel => new Sensor(channel, SensorKind.Position, "Position", "cm")),
        ];

    private static Sensor Load(string channel, int part) =>
        new(channel, SensorKind.Weight, "Load", "N", part, FaultSeconds: 5);
}
