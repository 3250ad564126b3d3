using Saito.Classroom.Access;
using Saito.Classroom.Lessons;
using Saito.Server.Http;

namespace Saito.Server.Access;

/// <summary>Records an export of readings by device against each student who wore that device in the range.</summary>
internal static class ExportAudit
{
    public static RouteHandlerBuilder AuditDevice(this RouteHandlerBuilder route) =>
        route.AddEndpointFilter(RecordAsync);

    private static async ValueTask<object?> RecordAsync(
        EndpointFilterInvocationContext call,
        EndpointFilterDelegate next
    )
    {
        var context = call.HttpContext;
        var request = context.Request;
        var device = QueryText.Name(request.Query["device"]);
        var range = QueryText.Range(request.Query["from"], request.Query["to"]);

        var database = context.RequestServices.GetRequiredService<DatabaseCalls>();
        var edits = context.RequestServices.GetRequiredService<AssignmentEdits>();
        var assignments = await database.Exports.RunAsync(() => edits.During(range), context.RequestAborted);

        // An export of devices that nobody wore is still recorded, under student 0.
        var students = assignments
            .Where(assignment => device is null || assignment.Device == device)
            .Select(assignment => assignment.StudentId)
            .DefaultIfEmpty();
        var audit = context.RequestServices.GetRequiredService<AuditLog>();
        audit.Look(context.User.AsViewer(), $"Exported {request.Path}{request.QueryString}", students);
        return await next(call);
    }
}
