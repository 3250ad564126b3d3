using System.Text.Json;
using Saito.Classroom.Lessons;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Server.Dashboard.Pages.Student;

internal sealed class ChartsModel(LessonEdits lessons, AssignmentEdits assignments) : StudentPage
{
    private const long TimeAroundAlert = 3 * UnixTime.Minute;

    public List<Lesson> Lessons { get; private set; } = [];

    public Lesson? Lesson { get; private set; }

    /// <summary>
    /// What the script needs, as JSON. Times are Unix milliseconds, and there is no end while it is live.
    /// </summary>
    public string View { get; private set; } = "";

    /// <param name="lesson">A lesson to show.</param>
    /// <param name="at">A time, in Unix microseconds, to show the minutes around.</param>
    public async Task OnGetAsync(long? lesson, long? at) => View = await QueryAsync(() => Load(lesson, at));

    private string Load(long? lessonId, long? at)
    {
        Audit.Look(Viewer, "Viewed details", Student.Id);
        Lessons = assignments.LessonsOf(Student.Id);
        Lesson = Lessons.Find(lesson => lesson.Id == lessonId);

        var range = Lesson?.Range;
        if (range is null && at is > 0 and < UnixTime.End)
        {
            range = new TimeRange(at.Value - TimeAroundAlert, at.Value + TimeAroundAlert);
        }

        var shownTime = at ?? Clock.Now;
        var taught = Lesson ?? Lessons.Find(lesson => lesson.FromTime <= shownTime && shownTime < lesson.ToTime);
        var phases = taught is null ? [] : lessons.PhasesOf(taught);
        var hasEnded = range?.To < Clock.Now;
        var view = new
        {
            Student = Student.Id,
            Now = ToMilliseconds(Clock.Now),
            From = ToMilliseconds(range?.From),
            To = hasEnded ? ToMilliseconds(range?.To) : null,
            Zone = IanaId(Clock.Zone),
            Phases = phases.Select(phase => new { phase.Phase.Name, From = ToMilliseconds(phase.Range.From) }),
        };
        return JsonSerializer.Serialize(view, JsonSerializerOptions.Web);
    }

    private static long? ToMilliseconds(long? microseconds) => microseconds / 1000;

    /// <summary>Browsers do not know Windows's names for time zones.</summary>
    private static string IanaId(TimeZoneInfo zone)
    {
        if (zone.HasIanaId)
        {
            return zone.Id;
        }

        return TimeZoneInfo.TryConvertWindowsIdToIanaId(zone.Id, out var iana) ? iana : "UTC";
    }
}
