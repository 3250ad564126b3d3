using MimeKit;
using Saito.Pipeline.Payloads;
using Saito.Storage.School;
using static Saito.Classroom.SchoolException;

namespace Saito.Classroom.Roster;

/// <summary>The rules for changing people and classes, the same for a form and for an import.</summary>
public static class RosterEdits
{
    public static Person Checked(Person person, DateOnly today)
    {
        Unless(
            person.BornDay is not { } born || (born <= today.DayNumber && born >= today.AddYears(-110).DayNumber),
            "The date of birth is in the future, or over 110 years ago."
        );
        return person with
        {
            Name = Required(person.Name, "the name"),
            Badge = Line(person.Badge, "the badge id"),
            Notes = Note(person.Notes, "the notes"),
        };
    }

    public static Contact Checked(Contact contact)
    {
        var email = Line(contact.Email, "the e-mail address");
        Unless(
            email.Length == 0
                || (
                    MailboxAddress.TryParse(email, out var parsed)
                    && parsed.Address == email
                    && parsed.Domain.Contains('.')
                ),
            $"\"{email}\" is not an e-mail address."
        );
        return contact with
        {
            Name = Line(contact.Name, "the contact's name"),
            Email = email,
            Phone = Line(contact.Phone, "the phone number"),
            Notify = contact.Notify && email.Length > 0,
        };
    }

    public static void SavePerson(
        this Changes changes,
        SchoolState school,
        Person person,
        IEnumerable<Contact> contacts
    )
    {
        var twin =
            person.Badge.Length == 0
                ? null
                : school.People.Values.FirstOrDefault(other =>
                    other.Id != person.Id
                    && other.Badge.Length > 0
                    && Badge.Number(other.Badge) == Badge.Number(person.Badge)
                );
        Unless(twin is null, $"The badge id {person.Badge} is already someone else's.");
        changes.SaveChecked(school, person, contacts.Select(Checked));
    }

    /// <summary>Members who stay keep their rows, and so their place in the grid.</summary>
    public static void SetClasses(
        this Changes changes,
        SchoolState school,
        long memberId,
        IReadOnlyCollection<long> classIds,
        long now
    ) =>
        changes
            .Delete(school.Memberships[memberId].Where(member => !classIds.Contains(member.ClassId)))
            .Add(
                classIds
                    .Distinct()
                    .Where(id => school.Classes.ContainsKey(id) && !school.IsIn(id, memberId))
                    .Select(id => new Member { ClassId = id, MemberId = memberId })
            )
            .Save(
                school
                    .AssignmentsOf(memberId)
                    .Where(assignment => !classIds.Contains(assignment.ClassId))
                    .Select(assignment => assignment with { ToTime = now })
            );

    public static void SaveClass(this Changes changes, SchoolState school, SchoolClass one, IReadOnlyList<Slot> slots)
    {
        one = one with { Name = Required(one.Name, "the class's name") };
        Unless(
            !school.Classes.Values.Any(other =>
                other.Id != one.Id && other.Name.Equals(one.Name, StringComparison.OrdinalIgnoreCase)
            ),
            $"There is already a class {one.Name}."
        );
        Unless(one.GraceMinutes is >= 0 and <= 240, "The grace period goes from 0 to 240 minutes.");
        Unless(slots.All(slot => slot.StartMinute < slot.EndMinute), "A class has to end after it starts.");

        // A slot that stays keeps its row, whose id tells since when students have been expected.
        static (DayOfWeek, int, int) TimeOf(Slot slot) => (slot.DayOfWeek, slot.StartMinute, slot.EndMinute);
        changes
            .Save(one)
            .Delete(school.Slots[one.Id].ExceptBy(slots.Select(TimeOf), TimeOf))
            .Add(slots.ExceptBy(school.Slots[one.Id].Select(TimeOf), TimeOf));
    }

    /// <summary>Its students stay on the roster, and its lessons stay in their history. The notes of those lessons go, as no page could show them.</summary>
    public static void DeleteClass(
        this Changes changes,
        SchoolState school,
        SchoolTables tables,
        SchoolClass one,
        long now
    )
    {
        Unless(school.LessonOf(one.Id) is null, $"{one.Name} is in a lesson. End that first.");
        var lessons = tables.Where<Lesson>(nameof(Lesson.ClassId), one.Id).Select(lesson => lesson.Id).ToHashSet();
        changes
            .Delete([
                one,
                .. school.MembersOf(one.Id),
                .. school.Slots[one.Id],
                .. school.OwnPlans[one.Id],
                .. tables.All<LessonNote>().Where(note => lessons.Contains(note.LessonId)),
            ])
            .Save(
                school
                    .Assignments.Where(assignment => assignment.ClassId == one.Id)
                    .Select(assignment => assignment with { ToTime = now })
            );
    }

    /// <summary>With the letters to their address, unless another of the student's contacts shares it.</summary>
    public static void DeleteContact(
        this Changes changes,
        SchoolState school,
        SchoolTables tables,
        long personId,
        long contactId
    )
    {
        var contact = school.Contacts[personId].FirstOrDefault(one => one.Id == contactId)
            ?? throw new SchoolException("The contacts have changed since this page was loaded. Try again.");
        bool IsTheirs(string address) => address.Equals(contact.Email, StringComparison.OrdinalIgnoreCase);
        changes
            .Delete(contact)
            .Delete(
                school.Contacts[personId].Any(other => other != contact && IsTheirs(other.Email))
                    ? []
                    : tables
                        .Where<EmailMessage>(nameof(EmailMessage.PersonId), personId)
                        .Where(letter => IsTheirs(letter.Recipient))
            );
    }

    /// <summary>With the tokens that it issued. The audit log keeps its name.</summary>
    public static void DeleteAccount(this Changes changes, SchoolState school, Account account) =>
        changes.Delete([
            account,
            .. school.Memberships[account.Id],
            .. school.Tokens.Where(token => token.IssuedBy == account.Id),
        ]);

    internal static void SaveChecked(
        this Changes changes,
        SchoolState school,
        Person person,
        IEnumerable<Contact> contacts
    ) =>
        changes
            .Save(person)
            .Delete(school.Contacts[person.Id])
            .Add(
                contacts
                    .Where(contact => (contact.Name + contact.Email + contact.Phone).Length > 0)
                    .Select(contact => contact with { Id = SchoolRow.NextId(), PersonId = person.Id })
            );
}
