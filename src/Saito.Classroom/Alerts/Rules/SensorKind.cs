namespace Saito.Classroom.Alerts.Rules;

/// <summary>Channels of one kind go to the same rule.</summary>
internal enum SensorKind
{
    Heart,
    Oxygen,
    Pressure,
    Skin,
    Core,
    Wrist,
    Weight,
    Position,
}
