using Saito.Classroom;
using Saito.Classroom.Alerts.Board;
using Saito.Classroom.Alerts.Rules;

namespace Saito.Server.Api;

/// <summary>An alert as the live streams send it. The id is text, as a script's numbers would round it.</summary>
internal sealed record AlertInfo(
    string Id,
    long StudentId,
    AlertKind Kind,
    string Severity,
    string Who,
    string What,
    string Why,
    string Since,
    bool HasEnded,
    bool IsMissed,
    string? AnsweredBy,
    string Outcome,
    string? Link
)
{
    public static AlertInfo Of(BoardAlert alert, SchoolState school, SchoolClock clock) =>
        new(
            $"{alert.Id}",
            alert.StudentId,
            alert.Kind,
            alert.Severity.ToString(),
            AlertText.Who(alert, school),
            AlertText.Title(alert),
            alert.Why,
            clock.Text(alert.Since, "HH:mm:ss"),
            alert.HasEnded,
            alert.IsMissed,
            alert.AnsweredBy,
            alert.Outcome.ToString(),
            LinkOf(alert)
        );

    private static string? LinkOf(BoardAlert alert)
    {
        if (alert.StudentId != 0)
        {
            return $"/students/{alert.StudentId}?at={alert.FromTime}";
        }

        return alert.Kind == AlertKind.CannotWatch ? null : $"/devices/{Uri.EscapeDataString(alert.Device)}";
    }
}
