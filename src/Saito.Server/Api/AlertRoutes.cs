using Saito.Classroom;
using Saito.Classroom.Access;
using Saito.Classroom.Alerts.Board;
using Saito.Server.Access;
using Saito.Server.Http;
using Saito.Storage.School;

namespace Saito.Server.Api;

/// <summary>Following and answering alerts. A teacher gets only those of their own students.</summary>
internal static class AlertRoutes
{
    public static void MapAlerts(this IEndpointRouteBuilder routes)
    {
        var alerts = routes.MapGroup("/api/alerts").RequireAuthorization(Policies.Classes).ProducesProblem(404);
        alerts
            .MapGet("/live", (HttpContext context, LiveStreams streams) =>
                streams.Stream(context, null, withHealth: true)
            )
            .WithSummary("Server-sent events: the caller's alerts.");
        alerts
            .MapPost("/{id}/acknowledge", Acknowledge)
            .RequireAuthorization(Policies.Staff)
            .WithSummary("Answers an alert, on every screen.");
        alerts
            .MapPost("/{id}/outcome", SetOutcomeAsync)
            .RequireAuthorization(Policies.Staff)
            .WithSummary("Records what an alert turned out to be. value is real, falseAlarm, sensor or none.");
    }

    private static IResult Acknowledge(
        long id,
        HttpContext context,
        School school,
        AlertBoard board,
        AlertSpool spool,
        AuditLog audit
    )
    {
        var viewer = context.User.AsViewer();
        var alert = Array.Find(board.Shown, shown => shown.Id == id);
        if (alert is null || !alert.IsFor(viewer, school.State))
        {
            return TypedResults.NotFound();
        }

        board.Answer(id, viewer.Name);
        spool.TryWrite();
        audit.Record(viewer, $"Acknowledged an alert: {AlertText.Title(alert.Kind)}", alert.StudentId);
        return TypedResults.NoContent();
    }

    private static async Task<IResult> SetOutcomeAsync(
        long id,
        string? value,
        HttpContext context,
        School school,
        AlertBoard board,
        AlertStore store,
        AlertSpool spool,
        AuditLog audit,
        DatabaseCalls database
    )
    {
        var viewer = context.User.AsViewer();
        var outcome = QueryText.Choice<AlertOutcome>(value, nameof(value)) ?? AlertOutcome.None;
        var alert = Array.Find(board.Shown, shown => shown.Id == id)
            ?? await database.RunAsync(() => store.Find(id), context.RequestAborted);
        if (alert is null || viewer.Person(school.State, alert.StudentId) is null)
        {
            return TypedResults.NotFound();
        }

        var what = $"Set the outcome of an alert: {AlertText.Title(alert.Kind)}, {AlertText.Title(outcome)}";
        audit.Record(viewer, what, alert.StudentId);
        board.SetOutcome(alert, outcome, viewer.Name);
        spool.TryWrite();
        return TypedResults.NoContent();
    }
}
