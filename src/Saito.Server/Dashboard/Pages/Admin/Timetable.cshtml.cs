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
            (state, changes) =>
            {
                SchoolException.Unless(
                    days.TrueForAll(day => day.Start is null == day.End is null),
                    "Give a day both of its times, or neither."
                );
                var slots = Week.Zip(days)
                    .Where(day => day.Second.Start is not null)
                    .Select(day => new Slot
                    {
                        ClassId = Class.Id,
                        DayOfWeek = day.First,
                        StartMinute = Minute(day.Second.Start),
                        EndMinute = Minute(day.Second.End),
                    });
                changes.SaveClass(state, Class with { Name = name ?? "", GraceMinutes = grace }, [.. slots]);
                changes.Delete(
                    state
                        .MembersOf(Class.Id)
                        .Where(member =>
                            state.Accounts.ContainsKey(member.MemberId) && !teachers.Contains(member.MemberId)
                        )
                );
                changes.Add(
                    teachers
                        .Distinct()
                        .Where(id => state.Accounts.ContainsKey(id) && !state.IsIn(Class.Id, id))
                        .Select(id => new Member { ClassId = Class.Id, MemberId = id })
                );
            },
            $"Changed the class {name}",
            then: "/admin/classes"
        );

    protected override bool Find() =>
        (Class = RouteId() == 0 ? new SchoolClass { Name = "" } : State.Classes.GetValueOrDefault(RouteId())!)
            is not null;

    private static int Minute(TimeOnly? time) => (int)time!.Value.ToTimeSpan().TotalMinutes;

    public sealed record Hours(TimeOnly? Start, TimeOnly? End);
}
