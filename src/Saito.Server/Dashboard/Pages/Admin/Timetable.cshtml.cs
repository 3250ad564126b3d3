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

    protected override Dictionary<string, string> StoredValues(SchoolState state)
    {
        if (state.Classes.GetValueOrDefault(RouteId()) is not { } stored)
        {
            return [];
        }

        var teachers = state.Accounts.Values.Where(account => state.IsIn(stored.Id, account.Id));
        return new()
        {
            ["Name"] = stored.Name,
            ["Minutes of grace"] = $"{stored.GraceMinutes}",
            ["Teachers"] = string.Join(", ", teachers.Select(account => account.UserName)),
            ["Timetable"] = DisplayText.Timetable(state.Slots[stored.Id]),
        };
    }

    protected override bool Find()
    {
        var found = RouteId() == 0 ? new SchoolClass { Name = "" } : State.Classes.GetValueOrDefault(RouteId());
        Class = found!;
        return found is not null;
    }

    private List<Slot> SlotsOf(List<Hours> days)
    {
        var slots = new List<Slot>();
        foreach (var (index, (day, hours)) in Week.Zip(days).Index())
        {
            if (hours.Start is null && hours.End is null)
            {
                continue;
            }

            var bothOrNeither = $"Give {day} both of its times, or neither.";
            var endField = $"days[{index}].End";
            SchoolException.Unless(hours.Start is not null, bothOrNeither, $"days[{index}].Start");
            SchoolException.Unless(hours.End is not null, bothOrNeither, endField);
            SchoolException.Unless(hours.Start < hours.End, "A class has to end after it starts.", endField);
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
