namespace Saito.Classroom.Alerts.Rules;

public enum AlertChange
{
    Raised,
    Upgraded,
    Ended,
}
