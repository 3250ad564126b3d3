using Microsoft.AspNetCore.Mvc;
using Saito.Classroom.Attendance;
using Saito.Storage.School;

namespace Saito.Server.Dashboard.Pages.Class;

internal sealed class ArrivalModel(CheckIns checkIns) : ClassPage
{
    public Dictionary<long, CheckIn> Arrived { get; private set; } = [];

    public HeadCount? Count { get; private set; }

    public bool Matches => (Here(aides: false), Here(aides: true)) == (Count?.Students, Count?.Aides);

    public string Summary =>
        Count is null
            ? $"Checked in: {Here(aides: false)} students and {Here(aides: true)} aides. Enter the driver's count to compare."
            : $"{(Matches ? "✓ The counts match." : "▲ The counts differ.")} Checked in: {Here(aides: false)} of the driver's {Count.Students} students, and {Here(aides: true)} of {Count.Aides} aides.";

    public async Task<IActionResult> OnPostTapAsync(long? arrive, long? undo) =>
        (arrive ?? undo) is { } person && State.IsIn(Class.Id, person) && State.People.ContainsKey(person)
            ? await ChangeAsync(
                () => checkIns.Set(person, arrive is not null, Viewer.Name),
                arrive is null ? "Undid a check-in" : "Checked in",
                [person]
            )
            : NotFound();

    public Task<IActionResult> OnPostCountAsync(int students, int aides) =>
        ChangeAsync(() => checkIns.SetHeadCount(Class.Id, students, aides), $"Entered the head count of {Class.Name}");

    protected override async Task LoadAsync()
    {
        Audit.Look(Viewer, "Viewed arrivals", Students.Select(student => student.Id));
        (Arrived, Count) = await QueryAsync(() =>
            (checkIns.Of(Clock.Today), checkIns.HeadCountOf(Class.Id, Clock.Today))
        );
    }

    private int Here(bool aides) =>
        State.PeopleOf(Class.Id).Count(person => person.IsAide == aides && Arrived.ContainsKey(person.Id));
}
