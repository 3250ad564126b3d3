using Microsoft.AspNetCore.Mvc;
using Saito.Classroom;
using Saito.Storage.School;

namespace Saito.Server.Dashboard.Pages.Admin;

internal sealed class ClassesModel : SaitoPage
{
    public Task<IActionResult> OnPostAddAsync(string? name, DateOnly first, DateOnly? last) => ChangeAsync(
        (_, changes) =>
        {
            SchoolException.Unless(!(last < first), "The last day cannot be before the first.");
            changes.Add(new Holiday { Name = SchoolException.Required(name, "the holiday's name"), FirstDay = first.DayNumber, LastDay = (last ?? first).DayNumber });
        },
        $"Added the holiday {name}");

    public Task<IActionResult> OnPostRemoveAsync(long holiday) => ChangeAsync((state, changes) => changes.Delete(state.Holidays.Where(one => one.Id == holiday)), "Removed a holiday");
}
