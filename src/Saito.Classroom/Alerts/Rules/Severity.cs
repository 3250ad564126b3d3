namespace Saito.Classroom.Alerts.Rules;

/// <summary>In rising order.</summary>
public enum Severity
{
    Technical,
    Warning,
    Urgent,
}
