namespace Saito.Classroom.Alerts.Rules;

public enum Place
{
    None,
    Seat,
    Mat,
}
