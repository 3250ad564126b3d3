using System.Text.Json;
using Saito.Classroom.Lessons;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Server.Dashboard.Pages.Student;

internal sealed class ChartsModel(LessonEdits lessons, AssignmentEdits assignments) : StudentPage
{
    private const long Around = 3 * UnixTime.Minute;

    public List<Lesson> Lessons { get; private set; } = [];

    public Lesson? Lesson { get; private set; }

    /// <summary>What the script needs, as JSON. Times are Unix milliseconds, and there is no end while it is live.</summary>
    public string View { get; private set; } = "";

    /// <param name="lesson">A lesson to show.</param>
    /// <param name="at">A time, in Unix microseconds, to show the minutes around.</param>
    public Task OnGetAsync(long? lesson, long? at) =>
        QueryAsync(() =>
        {
            Audit.Look(Viewer, "Viewed details", Student.Id);
            Lessons = assignments.LessonsOf(Student.Id);
            Lesson = Lessons.Find(one => one.Id == lesson);
            var range = Lesson?.Range
                ?? (
                    at is > 0 and < UnixTime.End
                        ? new TimeRange(at.Value - Around, at.Value + Around)
                        : (TimeRange?)null
                );
            var taught = Lesson
                ?? Lessons.Find(one => one.FromTime <= (at ?? Clock.Now) && (at ?? Clock.Now) < one.ToTime);
            return View = JsonSerializer.Serialize(
                new
                {
                    Student = Student.Id,
                    Now = Clock.Now / 1000,
                    From = range?.From / 1000,
                    To = range?.To < Clock.Now ? range?.To / 1000 : null,
                    Zone = Clock.Zone.HasIanaId ? Clock.Zone.Id
                    : TimeZoneInfo.TryConvertWindowsIdToIanaId(Clock.Zone.Id, out var iana) ? iana
                    : "UTC",
                    Phases = (taught is null ? [] : lessons.PhasesOf(taught)).Select(phase => new
                    {
                        phase.Phase.Name,
                        From = phase.Range.From / 1000,
                    }),
                },
                JsonSerializerOptions.Web
            );
        });
}
