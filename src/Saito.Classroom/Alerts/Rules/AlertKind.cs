using System.Text.Json.Serialization;

namespace Saito.Classroom.Alerts.Rules;

public enum AlertKind
{
    [JsonStringEnumMemberName("tachycardia")]
    Tachycardia,

    [JsonStringEnumMemberName("low_heart_rate")]
    LowHeartRate,

    [JsonStringEnumMemberName("low_oxygen")]
    LowOxygen,

    [JsonStringEnumMemberName("blood_pressure")]
    BloodPressure,

    [JsonStringEnumMemberName("overheating")]
    Overheating,

    [JsonStringEnumMemberName("rhythmic_movement")]
    RhythmicMovement,

    [JsonStringEnumMemberName("left_place")]
    LeftPlace,

    [JsonStringEnumMemberName("signal_lost")]
    SignalLost,

    [JsonStringEnumMemberName("sensor_fault")]
    SensorFault,

    /// <summary>Saito's own trouble. No rule raises it.</summary>
    [JsonStringEnumMemberName("cannot_watch")]
    CannotWatch,
}
