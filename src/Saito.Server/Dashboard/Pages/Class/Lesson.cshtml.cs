using Microsoft.AspNetCore.Mvc;
using Saito.Classroom.Attendance;
using Saito.Classroom.Lessons;
using Saito.Storage.School;

namespace Saito.Server.Dashboard.Pages.Class;

internal sealed class LessonModel(LessonEdits lessons, CheckIns checkIns) : ClassPage
{
    public Lesson Lesson { get; private set; } = null!;

    public List<(long Time, string Text)> Timeline { get; private set; } = [];

    public Dictionary<long, CheckIn> Arrived { get; private set; } = [];

    public Task<IActionResult> OnGetAsync() => QueryAsync<IActionResult>(() =>
    {
        if (School.Tables.Find<Lesson>(RouteId("lesson")) is not { } lesson || lesson.ClassId != Class.Id)
        {
            return NotFound();
        }

        Audit.Look(Viewer, $"Viewed the lesson of {Clock.DayAndTime(lesson.FromTime)}", Students.Select(student => student.Id));
        var notes = School.Tables.Where<LessonNote>(nameof(LessonNote.LessonId), lesson.Id).Select(note => (note.Time, $"Note by {note.Author}: {note.Note}"));
        (Lesson, Arrived) = (lesson, checkIns.Of(Clock.DayOf(lesson.FromTime)));
        Timeline = [.. lessons.PhasesOf(lesson).Select(taught => (taught.Phase.FromTime, taught.Phase.Name)).Concat(notes).Order()];
        return Page();
    });
}
