using Saito.Classroom.Alerts.Rules;
using Saito.Storage.School;

namespace Saito.Classroom.Alerts.Board;

public static class AlertText
{
    public static string Title(string kind) =>
        Enum.Parse<AlertKind>(kind) switch
        {
            AlertKind.Tachycardia => "Fast heart rate",
            AlertKind.LowHeartRate => "Slow heart rate",
            AlertKind.LowOxygen => "Low oxygen",
            AlertKind.BloodPressure => "Blood pressure",
            AlertKind.Overheating => "Overheating",
            AlertKind.RhythmicMovement => "Rhythmic movement",
            AlertKind.LeftPlace => "Left their place",
            AlertKind.SignalLost => "Signal lost",
            _ => "Sensor fault",
        };

    public static string Who(AlertRow row, SchoolState school) =>
        school.People.GetValueOrDefault(row.StudentId)?.Name ?? $"Whoever has {row.Device}";
}
