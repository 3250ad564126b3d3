using System.Collections.Concurrent;
using System.Runtime.CompilerServices;
using System.Text.Json;
using System.Text.Json.Serialization;
using Saito.Classroom;
using Saito.Classroom.Access;
using Saito.Classroom.Live;
using Saito.Pipeline.Writing;
using Saito.Server.Access;
using Saito.Storage;

namespace Saito.Server.Dashboard;

/// <summary>
/// The live streams. Each viewer fetches the class's newest picture when it is ready for one, and viewers share the work
/// of making it. Nothing is queued for anyone, so a viewer that stalls costs nothing and later sees the present.
/// </summary>
internal sealed class ClassFeeds(School school, SchoolClock clock, LiveReadings live, ReadingWriter writer, AuditLog audit, IHostApplicationLifetime lifetime)
{
    private const long PictureLifetime = UnixTime.Second / 20;
    private static readonly TimeSpan Period = TimeSpan.FromMilliseconds(100);
    private static readonly JsonSerializerOptions Json = new(JsonSerializerDefaults.Web) { Converters = { new JsonStringEnumConverter(JsonNamingPolicy.CamelCase) } };

    private readonly ConcurrentDictionary<(long ClassId, bool WithHealth), (long MadeAt, string Json)> _pictures = [];

    public IResult Stream(HttpContext context, long classId, bool withHealth) => context.User.AsViewer().Class(school.State, classId) is null
        ? throw new BadHttpRequestException("There is no such class among yours.", StatusCodes.Status404NotFound)
        : TypedResults.ServerSentEvents(PicturesAsync(context, classId, withHealth, context.RequestAborted));

    private async IAsyncEnumerable<string> PicturesAsync(HttpContext context, long classId, bool withHealth, [EnumeratorCancellation] CancellationToken cancel)
    {
        var (viewer, sent, checkedState) = (context.User.AsViewer(), "", default(SchoolState));
        using var timer = new PeriodicTimer(Period);
        do
        {
            if (school.State is var state && state != checkedState)
            {
                if (!context.User.IsStillValid(state) || viewer.Class(state, classId) is null)
                {
                    yield break;
                }

                audit.Look(viewer, "Viewed the live class", withHealth ? state.StudentsOf(classId).Select(student => student.Id) : []);
                checkedState = state;
            }

            // The picture has the time to the second, so one goes out at least that often, and a page can tell silence from loss.
            if (Picture(state, classId, withHealth) is var picture && picture != sent)
            {
                yield return sent = picture;
            }
        }
        while (!cancel.IsCancellationRequested && !lifetime.ApplicationStopping.IsCancellationRequested && await timer.WaitForNextTickAsync(CancellationToken.None));
    }

    private string Picture(SchoolState state, long classId, bool withHealth)
    {
        var now = clock.Now;
        if (!_pictures.TryGetValue((classId, withHealth), out var picture) || now - picture.MadeAt is < 0 or > PictureLifetime)
        {
            var phase = state.PhaseOf(classId);
            _pictures[(classId, withHealth)] = picture = (now, JsonSerializer.Serialize(
                new
                {
                    Second = now / UnixTime.Second,
                    Phase = phase is null ? null : new { phase.Id, phase.Name, phase.Minutes, phase.Video, Seconds = Math.Max(0, now - phase.FromTime) / UnixTime.Second },
                    DatabaseAway = writer.Problem is not null,
                    Tiles = withHealth ? state.StudentsOf(classId).Select(student => Tile.Of(student, state, live, now)) : null,
                },
                Json));
        }

        return picture.Json;
    }
}
