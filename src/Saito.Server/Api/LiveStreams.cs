using System.Collections.Concurrent;
using System.Runtime.CompilerServices;
using System.Text.Json;
using System.Text.Json.Serialization;
using Saito.Classroom;
using Saito.Classroom.Access;
using Saito.Classroom.Alerts.Board;
using Saito.Classroom.Alerts.Rules;
using Saito.Classroom.Live;
using Saito.Pipeline.Writing;
using Saito.Server.Access;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Server.Api;

/// <summary>
/// The live streams. Each viewer fetches the newest picture when it is ready for one, and viewers of a class share the work
/// of making it. Nothing is queued for anyone, so a viewer that stalls costs nothing and later sees the present.
/// </summary>
internal sealed class LiveStreams(
    School school,
    SchoolClock clock,
    LiveReadings live,
    LiveRules rules,
    AlertBoard board,
    ReadingWriter writer,
    AuditLog audit,
    IHostApplicationLifetime lifetime
)
{
    private const long PictureLifetime = UnixTime.Second / 20;
    private static readonly TimeSpan Period = TimeSpan.FromMilliseconds(100);
    private static readonly JsonSerializerOptions Json = new(JsonSerializerDefaults.Web)
    {
        Converters = { new JsonStringEnumConverter(JsonNamingPolicy.CamelCase) },
    };

    private readonly ConcurrentDictionary<(long? ClassId, bool WithHealth), (long MadeAt, string Json)> _pictures = [];

    /// <summary>A class's phase and, with health data, its tiles and the viewer's alerts. Without a class, the alerts alone.</summary>
    public IResult Stream(HttpContext context, long? classId, bool withHealth) =>
        MaySee(context, classId, school.State)
            ? TypedResults.ServerSentEvents(EventsAsync(context, classId, withHealth, context.RequestAborted))
            : throw new BadHttpRequestException("There is no such class among yours.", StatusCodes.Status404NotFound);

    private static bool MaySee(HttpContext context, long? classId, SchoolState state) =>
        context.User.IsStillValid(state)
        && (classId is not { } id || context.User.AsViewer().Class(state, id) is not null);

    private async IAsyncEnumerable<string> EventsAsync(
        HttpContext context,
        long? classId,
        bool withHealth,
        [EnumeratorCancellation] CancellationToken cancel
    )
    {
        var (viewer, alerts) = (context.User.AsViewer(), "");
        (RosterState? Roster, BoardAlert[] Alerts) seen = (null, []);
        (string Picture, string Alerts) sent = ("", "");
        using var timer = new PeriodicTimer(Period);
        do
        {
            // Who may see what, and the names in the alerts, depend on the roster and not on any class's lesson.
            var state = school.State;
            if (state.Roster != seen.Roster || board.Shown != seen.Alerts)
            {
                seen = (state.Roster, board.Shown);
                if (!MaySee(context, classId, state))
                {
                    yield break;
                }

                audit.Look(
                    viewer,
                    "Viewed the live class",
                    withHealth ? state.StudentsOf(classId ?? 0).Select(student => student.Id) : []
                );
                alerts = Alerts(withHealth ? seen.Alerts : [], viewer, state);
            }

            // The picture has the time to the second, so one goes out at least that often, and a page can tell silence from loss.
            if ((Picture(state, classId, withHealth), alerts) is var newest && newest != sent)
            {
                sent = newest;
                yield return $"{sent.Picture[..^1]},\"alerts\":{alerts}}}";
            }
        } while (
            !cancel.IsCancellationRequested
            && !lifetime.ApplicationStopping.IsCancellationRequested
            && await timer.WaitForNextTickAsync(CancellationToken.None)
        );
    }

    private string Alerts(BoardAlert[] rows, Viewer viewer, SchoolState state) =>
        JsonSerializer.Serialize(
            rows.Where(row => row.IsFor(viewer, state))
                .Select(row => new
                {
                    Id = $"{row.Id}",
                    row.StudentId,
                    Severity = row.Severity.ToString(),
                    Who = AlertText.Who(row, state),
                    What = AlertText.Title(row.Kind),
                    row.Why,
                    Since = clock.Text(row.Since, "HH:mm:ss"),
                    row.HasEnded,
                    row.AnsweredBy,
                    Outcome = row.Outcome.ToString(),
                    Link = row.StudentId == 0
                        ? $"/devices/{Uri.EscapeDataString(row.Device)}"
                        : $"/students/{row.StudentId}?at={row.FromTime}",
                }),
            Json
        );

    private string Picture(SchoolState state, long? classId, bool withHealth)
    {
        var now = clock.Now;
        if (
            !_pictures.TryGetValue((classId, withHealth), out var picture)
            || now - picture.MadeAt is < 0 or > PictureLifetime
        )
        {
            var phase = state.PhaseOf(classId ?? 0);
            _pictures[(classId, withHealth)] = picture = (
                now,
                JsonSerializer.Serialize(
                    new
                    {
                        Second = now / UnixTime.Second,
                        Phase = phase is null
                            ? null
                            : new
                            {
                                phase.Id,
                                phase.Name,
                                phase.Minutes,
                                phase.Video,
                                Seconds = Math.Max(0, now - phase.FromTime) / UnixTime.Second,
                            },
                        DatabaseAway = writer.Problem is not null,
                        Tiles = withHealth
                            ? state.StudentsOf(classId ?? 0).Select(student => TileOf(student, state, now))
                            : null,
                    },
                    Json
                )
            );
        }

        return picture.Json;
    }

    private Tile TileOf(Person student, SchoolState state, long now)
    {
        var isRhythmic = rules.Movements.GetValueOrDefault($"{student.Id}")?.IsRhythmic(now) ?? false;
        return Tile.Of(student, state, live, now) with { IsRhythmic = isRhythmic };
    }
}
