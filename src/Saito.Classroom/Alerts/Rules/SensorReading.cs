namespace Saito.Classroom.Alerts.Rules;

/// <summary>A reading that is newer than the last of its channel, and could be true.</summary>
/// <param name="AfterGap">Whether readings are missing before it.</param>
internal readonly record struct SensorReading(Sensor Sensor, long Time, double Value, bool AfterGap);
