namespace Saito.Classroom.Alerts.Rules;

/// <summary>The vital signs that a device sends without pause, unlike blood pressure.</summary>
[Flags]
public enum VitalSigns
{
    None = 0,
    HeartRate = 1,
    Oxygen = 2,
    SkinTemperature = 4,
    CoreTemperature = 8,
}
