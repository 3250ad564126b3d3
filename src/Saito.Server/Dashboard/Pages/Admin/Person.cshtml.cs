using Microsoft.AspNetCore.Mvc;
using Saito.Classroom.Roster;
using Saito.Storage.School;

namespace Saito.Server.Dashboard.Pages.Admin;

internal sealed class PersonModel : SaitoPage
{
    public bool IsNew => RouteId() == 0;

    public Person Person { get; private set; } = null!;

    public List<Contact> Contacts { get; private set; } = [];

    public List<long> Classes { get; private set; } = [];

    public void OnGet()
    {
        Audit.Look(Viewer, "Viewed details", IsNew ? [] : [Person.Id]);
        (Contacts, Classes) = ([.. State.Contacts[Person.Id]], [.. State.ClassesOf(Person.Id).Select(one => one.Id)]);
    }

    public Task<IActionResult> OnPostAsync(string? name, DateOnly? born, string? badge, bool isAide, string? notes, List<long> classes, List<Contact> contacts)
    {
        // Kept, so that a form that fails comes back as it was typed.
        Person = Person with { Name = name ?? "", BornDay = born?.DayNumber, Badge = badge ?? "", IsAide = isAide, Notes = notes ?? "" };
        (Contacts, Classes) = (contacts.FindAll(contact => $"{contact.Name}{contact.Email}{contact.Phone}".Length > 0), classes);
        return ChangeAsync(
            (state, changes) =>
            {
                changes.SavePerson(state, RosterEdits.Checked(Person, Clock.Today), Contacts);
                changes.SetClasses(state, Person.Id, classes, Clock.Now);
            },
            IsNew ? "Added to the roster" : "Changed details",
            [Person.Id],
            "/admin/roster");
    }

    protected override bool Find() => (Person = IsNew ? new Person { Name = "" } : State.People.GetValueOrDefault(RouteId())!) is not null;
}
