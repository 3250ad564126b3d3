using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>A vital sign's channel, its name in an alert, and how long its first reading may take.</summary>
internal sealed record VitalChannel(VitalSigns Sign, string Channel, string Name, long StartTimeout)
{
    /// <summary>The heart rate comes first.</summary>
    public static readonly VitalChannel[] All =
    [
        new(VitalSigns.HeartRate, "hr", "heart rate", 15 * UnixTime.Second),
        new(VitalSigns.Oxygen, "spo2", "oxygen reading", UnixTime.Minute),
        new(VitalSigns.SkinTemperature, "skin_temp", "skin temperature", UnixTime.Minute),
        new(VitalSigns.CoreTemperature, "core_temp", "core temperature", UnixTime.Minute),
    ];
}
