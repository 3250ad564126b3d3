using Saito.Classroom.Alerts.Rules;
using Saito.Storage.School;

namespace Saito.Classroom.Alerts.Board;

public static class AlertText
{
    public static string Title(AlertKind kind) =>
        kind switch
        {
            AlertKind.Tachycardia => "Fast heart rate",
            AlertKind.LowHeartRate => "Slow heart rate",
            AlertKind.LowOxygen => "Low oxygen",
            AlertKind.BloodPressure => "Blood pressure",
            AlertKind.Overheating => "Overheating",
            AlertKind.RhythmicMovement => "Rhythmic movement",
            AlertKind.LeftPlace => "Left their place",
            AlertKind.SignalLost => "Signal lost",
            AlertKind.CannotWatch => "Cannot watch the students",
            _ => "Sensor fault",
        };

    public static string Title(BoardAlert alert) =>
        alert.IsMissed ? $"{Title(alert.Kind)} (missed)" : Title(alert.Kind);

    public static string Title(AlertOutcome outcome) =>
        outcome switch
        {
            AlertOutcome.Real => "Real",
            AlertOutcome.FalseAlarm => "False alarm",
            AlertOutcome.Sensor => "Sensor",
            _ => "None",
        };

    public static string Who(BoardAlert alert, SchoolState school)
    {
        if (alert.Kind == AlertKind.CannotWatch)
        {
            return "Saito";
        }

        return school.People.GetValueOrDefault(alert.StudentId)?.Name ?? $"Whoever has {alert.Device}";
    }
}
