using Microsoft.AspNetCore.Mvc;
using Saito.Classroom;
using Saito.Classroom.Roster;
using Saito.Storage.School;

namespace Saito.Server.Dashboard.Pages.Admin;

internal sealed class TimetableModel : SaitoPage
{
    public static readonly DayOfWeek[] Week = [.. Enum.GetValues<DayOfWeek>().Skip(1), DayOfWeek.Sunday];

    public SchoolClass Class { get; private set; } = null!;

    public Task<IActionResult> OnPostAsync(string? name, int grace, List<long> teachers, List<Hours> days) =>
        ChangeAsync(
            (state, change) =>
            {
                change.SaveClass(state, Class with { Name = name ?? "", GraceMinutes = grace }, SlotsOf(days));
                change.SetTeachers(state, Class.Id, teachers);
            },
            $"Changed the class {name}",
            then: "/admin/classes"
        );

    protected override bool Find()
    {
        var found = RouteId() == 0 ? new SchoolClass { Name = "" } : State.Classes.GetValueOrDefault(RouteId());
        Class = found!;
        return found is not null;
    }

    private List<Slot> SlotsOf(List<Hours> days)
    {
        var slots = new List<Slot>();
        foreach (var (day, hours) in Week.Zip(days))
        {
            if (hours.Start is null && hours.End is null)
            {
                continue;
            }

            if (hours.Start is null || hours.End is null)
            {
                throw new SchoolException("Give a day both of its times, or neither.");
            }

            slots.Add(
                new Slot
                {
                    ClassId = Class.Id,
                    DayOfWeek = day,
                    StartMinute = Minute(hours.Start.Value),
                    EndMinute = Minute(hours.End.Value),
                }
            );
        }

        return slots;
    }

    private static int Minute(TimeOnly time) => (int)time.ToTimeSpan().TotalMinutes;

    public sealed record Hours(TimeOnly? Start, TimeOnly? End);
}
