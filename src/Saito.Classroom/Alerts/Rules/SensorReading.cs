namespace Saito.Classroom.Alerts.Rules;

/// <summary>A reading that is newer than the last of its channel.</summary>
/// <param name="AfterGap">Whether readings are missing before it.</param>
/// <param name="UsualInterval">The time between the channel's readings, or 0 while that is unknown.</param>
internal readonly record struct SensorReading(
    Sensor Sensor,
    long Time,
    double Value,
    bool AfterGap,
    long UsualInterval = 0
);
