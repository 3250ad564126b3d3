using Microsoft.AspNetCore.Mvc;
using Saito.Classroom.Lessons;
using Saito.Storage;
using Saito.Storage.School;

namespace Saito.Server.Dashboard.Pages.Student;

internal sealed class DevicesModel(AssignmentEdits assignments) : StudentPage
{
    public const int PageSize = 24;

    [BindProperty(SupportsGet = true)]
    public int Skip { get; set; }

    public List<Assignment> Spans { get; private set; } = [];

    public async Task<IActionResult> OnPostAsync(long span, long studentId, DateTime from, DateTime? to)
    {
        var visible = await VisibleAssignmentsAsync();
        if (visible.Find(assignment => assignment.Id == span) is not { } old)
        {
            return NotFound();
        }

        // The form shows whole seconds. A time that was left alone keeps its fraction, and so still meets its
        // neighbour's.
        long Exact(long typed, long stored) => typed / UnixTime.Second == stored / UnixTime.Second ? stored : typed;
        var corrected = old with
        {
            StudentId = studentId,
            FromTime = Exact(Clock.At(from), old.FromTime),
            ToTime = to is { } end ? Exact(Clock.At(end), old.ToTime) : UnixTime.End,
        };
        return await ChangeAsync(
            studentId == 0 ? () => assignments.Remove(old) : () => assignments.Correct(corrected),
            $"Corrected who had {old.Device} on {Clock.DayAndTime(old.FromTime)}",
            new[] { Student.Id, studentId }.Distinct()
        );
    }

    protected override async Task LoadAsync()
    {
        Audit.Look(Viewer, "Viewed their devices", Student.Id);
        Spans = [.. (await VisibleAssignmentsAsync()).Skip(Skip).Take(PageSize)];
    }

    private Task<List<Assignment>> VisibleAssignmentsAsync() =>
        QueryAsync(() =>
            assignments
                .OfStudent(Student.Id, TimeRange.All)
                .FindAll(span => Viewer.SeesAll || Viewer.Class(State, span.ClassId) is not null)
        );
}
