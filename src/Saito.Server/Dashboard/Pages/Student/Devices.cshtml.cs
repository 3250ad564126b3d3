using Microsoft.AspNetCore.Mvc;
using Saito.Classroom;
using Saito.Classroom.Corrections;
using Saito.Classroom.Lessons;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Server.Dashboard.Pages.Student;

internal sealed class DevicesModel(AssignmentEdits assignments, WearerCorrections corrections) : StudentPage
{
    public const int PageSize = 24;

    [BindProperty(SupportsGet = true)]
    public int Skip { get; set; }

    public List<Assignment> Spans { get; private set; } = [];

    /// <summary>This viewer's latest correction, if it concerns this student.</summary>
    public Correction? Undoable
    {
        get
        {
            var latest = corrections.LatestOf(Viewer.AccountId);
            if (latest is null || !latest.Students.Contains(Student.Id))
            {
                return null;
            }

            return MayCorrect(latest.Stretches[0]) ? latest : null;
        }
    }

    public async Task<IActionResult> OnPostAsync(long span, long studentId, DateTime from, DateTime? to, bool isSwap)
    {
        var old = (await VisibleAssignmentsAsync()).Find(assignment => assignment.Id == span);
        SchoolException.Unless(old is not null, "This span has been changed since the page was loaded.");

        // The form shows whole seconds. A time that was left alone keeps its fraction, and so still meets its
        // neighbour's.
        long Exact(long typed, long stored) => typed / UnixTime.Second == stored / UnixTime.Second ? stored : typed;
        var range = new TimeRange(
            Exact(Clock.At(from), old.FromTime),
            to is { } end ? Exact(Clock.At(end), old.ToTime) : UnixTime.End
        );

        // A stretch can reach into other students' spans, so only the correction knows whom to name in the audit log.
        List<long> students = [];
        return await ChangeAsync(
            () => students.AddRange(corrections.Correct(Viewer.AccountId, span, range, studentId, isSwap).Students),
            $"Corrected who had {old.Device} on {Clock.DayAndTime(range.From)}",
            students
        );
    }

    public async Task<IActionResult> OnPostUndoAsync(long correction)
    {
        var latest = Undoable;
        SchoolException.Unless(latest is not null, "This can no longer be undone. Correct the stretch again instead.");
        return await ChangeAsync(
            () => corrections.Undo(Viewer.AccountId, correction),
            $"Undid a correction of who had {latest.Stretches[0].Device}",
            latest.Students
        );
    }

    protected override async Task LoadAsync()
    {
        Audit.Look(Viewer, "Viewed their devices", Student.Id);
        Spans = [.. (await VisibleAssignmentsAsync()).Skip(Skip).Take(PageSize)];
    }

    private bool MayCorrect(Assignment span) => Viewer.SeesAll || Viewer.Class(State, span.ClassId) is not null;

    private Task<List<Assignment>> VisibleAssignmentsAsync() =>
        QueryAsync(() => assignments.OfStudent(Student.Id, TimeRange.All).FindAll(MayCorrect));
}
