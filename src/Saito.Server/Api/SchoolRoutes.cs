using System.Text.Json.Nodes;
using Microsoft.AspNetCore.Mvc;
using Saito.Classroom;
using Saito.Classroom.Access;
using Saito.Classroom.Lessons;
using Saito.Classroom.Live;
using Saito.Classroom.Roster;
using Saito.Pipeline.Importing;
using Saito.Server.Access;
using Saito.Server.Http;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Server.Api;

internal sealed record StudentInfo(long Id, string Name);

internal sealed record ClassInfo(long Id, string Name, IEnumerable<StudentInfo> Students);

internal sealed record MatInfo(DateTime? Time, JsonNode? Grid);

internal sealed record RosterLineInfo(
    int Line,
    string Name,
    DateOnly? Born,
    bool? Aide,
    string? Badge,
    string? Notes,
    string[] Classes,
    IEnumerable<string> Emails,
    string? Problem
);

/// <summary>Classes and students. A teacher gets only their own.</summary>
internal static class SchoolRoutes
{
    public static void MapSchool(this IEndpointRouteBuilder routes)
    {
        var own = routes.MapGroup("/api").RequireAuthorization(Policies.Classes).ProducesProblem(404);
        own.MapGet("/classes", Classes).WithSummary("The caller's classes and their students.");
        own.MapGet("/classes/{id}/live", (long id, HttpContext context, LiveStreams streams) =>
                streams.Stream(context, id, withHealth: true)
            )
            .WithSummary(
                "Server-sent events: the phase, every student's tile and the caller's alerts, whenever they change."
            );
        own.MapGet("/classes/{id}/phase", (long id, HttpContext context, LiveStreams streams) =>
                streams.Stream(context, id, withHealth: false)
            )
            .WithSummary("Server-sent events: the phase alone, for a projector.");
        own.MapGet("/students/{id}/readings", ReadingsAsync)
            .Produces<ReadingInfo[]>(200, "application/json", "text/csv")
            .WithSummary(
                "As /api/readings, from each device for as long as the student had it. channel may be repeated."
            );
        own.MapGet("/students/{id}/mat", MatAsync)
            .WithSummary("The student's newest mat frame, or the first in the minute from a time.");
        routes.MapAlerts();
        routes.MapPrivacy();
        routes
            .MapPost("/api/roster/preview", PreviewAsync)
            .Accepts<Stream>("application/octet-stream", "*/*")
            .WithMetadata(new RequestSizeLimitAttribute(Sheet.MostBytes))
            .ProducesProblem(400)
            .WithSummary("What importing a roster file would read. name gives its type, and dates is dmy or mdy.");
    }

    public static Person StudentOf(HttpContext context, School school, long id) =>
        context.User.AsViewer().Person(school.State, id)
        ?? throw new BadHttpRequestException(
            "There is no such student in your classes.",
            StatusCodes.Status404NotFound
        );

    private static IEnumerable<ClassInfo> Classes(HttpContext context, School school) =>
        context
            .User.AsViewer()
            .Classes(school.State)
            .Select(one => new ClassInfo(
                one.Id,
                one.Name,
                school.State.StudentsOf(one.Id).Select(student => new StudentInfo(student.Id, student.Name))
            ));

    private static Task ReadingsAsync(
        long id,
        HttpContext context,
        School school,
        StudentReadings readings,
        AuditLog audit,
        DatabaseCalls database,
        string[] channel,
        string? from,
        string? to,
        string? bucket
    )
    {
        var student = StudentOf(context, school, id);
        audit.Look(
            context.User.AsViewer(),
            bucket is null ? $"Exported readings{context.Request.QueryString}" : "Viewed charts",
            student.Id
        );
        return ReadingRoutes.StreamAsync(
            context,
            database,
            readings.Readings(student.Id, QueryText.Range(from, to), channel),
            bucket
        );
    }

    private static async Task<MatInfo> MatAsync(
        long id,
        HttpContext context,
        School school,
        LiveReadings live,
        StudentReadings readings,
        AuditLog audit,
        DatabaseCalls database,
        string? at
    )
    {
        var student = StudentOf(context, school, id);
        audit.Look(context.User.AsViewer(), "Viewed charts", student.Id);
        var frame = QueryText.Time(at, nameof(at)) is { } time
            ? await database.RunAsync(
                () =>
                    readings.FirstFrame(
                        student.Id,
                        new TimeRange(UnixTime.From(time), UnixTime.From(time) + UnixTime.Minute).Within(TimeRange.All)
                    ),
                context.RequestAborted
            )
            : school
                .State.AssignmentsOf(student.Id)
                .Select(assignment =>
                    live.Of(assignment.Device).Frame is { } newest && newest.Time >= assignment.FromTime
                        ? new Sample<string>(newest.Time, newest.Grid)
                        : (Sample<string>?)null
                )
                .MaxBy(sample => sample?.Time ?? 0);
        return frame is var (when, grid)
            ? new MatInfo(UnixTime.ToDateTime(when), JsonNode.Parse(grid))
            : new MatInfo(null, null);
    }

    private static async Task<IEnumerable<RosterLineInfo>> PreviewAsync(
        HttpRequest request,
        School school,
        SchoolClock clock,
        DatabaseCalls database,
        string? name,
        string? dates
    )
    {
        using var file = new MemoryStream();
        await request.Body.CopyToAsync(file);
        var roster = await database.RunAsync(
            () =>
                RosterFile.Read(
                    Sheet.Read(file.ToArray(), name ?? ""),
                    QueryText.Choice<DateOrder>(dates, nameof(dates)),
                    school.State,
                    clock.Today
                ),
            request.HttpContext.RequestAborted
        );
        SchoolException.Unless(roster.Question is null, $"{roster.Question} Add dates=dmy or dates=mdy.");
        return roster.Lines.Select(line => new RosterLineInfo(
            line.Line,
            line.Name,
            line.Person?.BornDay is { } born ? DateOnly.FromDayNumber(born) : null,
            line.Person?.IsAide,
            line.Person?.Badge,
            line.Person?.Notes,
            line.Classes,
            line.Contacts.Select(contact => contact.Email),
            line.Problem
        ));
    }
}
