using Microsoft.AspNetCore.Mvc;
using Saito.Classroom;
using Saito.Classroom.Roster;
using Saito.Server.Api;
using Saito.Storage.School;

namespace Saito.Server.Dashboard.Pages.Admin;

internal sealed class PersonModel : SaitoPage
{
    public bool IsNew => RouteId() == 0;

    public Person Person { get; private set; } = null!;

    public List<Contact> Contacts { get; private set; } = [];

    public List<long> Classes { get; private set; } = [];

    public void OnGet() => Audit.Look(Viewer, "Viewed details", IsNew ? [] : [Person.Id]);

    public Task<IActionResult> OnPostAsync(
        string? name,
        DateOnly? born,
        string? badge,
        bool isAide,
        string? notes,
        List<long> classes,
        List<Contact> contacts
    )
    {
        // Kept, so that a form that fails comes back as it was typed.
        Person = Person with
        {
            Name = name ?? "",
            BornDay = born?.DayNumber,
            Badge = badge ?? "",
            IsAide = isAide,
            Notes = notes ?? "",
        };
        (Contacts, Classes) = (
            contacts.FindAll(contact => $"{contact.Name}{contact.Email}{contact.Phone}".Length > 0),
            classes
        );
        return ChangeAsync(
            (state, changes) =>
            {
                changes.SavePerson(state, RosterEdits.Checked(Person, Clock.Today), Contacts);
                changes.SetClasses(state, Person.Id, classes, Clock.Now);
            },
            IsNew ? "Added to the roster" : "Changed details",
            [Person.Id],
            "/admin/roster"
        );
    }

    public Task<IActionResult> OnPostDeleteContactAsync(long contact) =>
        ChangeAsync(
            (state, changes) => changes.DeleteContact(state, School.Tables, Person.Id, contact),
            "Deleted a contact",
            [Person.Id]
        );

    public async Task<IActionResult> OnPostEraseAsync(string? confirmation)
    {
        SchoolException.Unless(
            SchoolException.Line(confirmation, "the name").Equals(Person.Name, StringComparison.OrdinalIgnoreCase),
            "That is not this person's name, so nothing was erased."
        );
        return await PrivacyRoutes.EraseAsync(HttpContext, Person.Id) is null
            ? NotFound()
            : LocalRedirect("/admin/archive");
    }

    protected override bool Find()
    {
        (Contacts, Classes) = ([.. State.Contacts[RouteId()]], [.. State.ClassesOf(RouteId()).Select(one => one.Id)]);
        return (Person = IsNew ? new Person { Name = "" } : State.People.GetValueOrDefault(RouteId())!) is not null;
    }
}
