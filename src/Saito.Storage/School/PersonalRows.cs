namespace Saito.Storage.School;

/// <summary>Every row of the school's tables that has one person's id. Export and erasure both go by this list.</summary>
public sealed class PersonalRows(SchoolTables tables, long id)
{
    /// <summary>What the audit log says of an erasure.</summary>
    public const string Erased = "Erased all that was held on a person";

    /// <summary>What it says in place of an earlier entry, whose words may be health data. Who looked, and when, stays.</summary>
    public const string Blanked = "(erased)";

    public Person? Person { get; } = tables.Find<Person>(id);

    public List<Contact> Contacts { get; } = tables.Where<Contact>(nameof(Contact.PersonId), id);

    public List<Member> Memberships { get; } = tables.Where<Member>(nameof(Member.MemberId), id);

    public List<Assignment> Assignments { get; } = tables.Where<Assignment>(nameof(Assignment.StudentId), id);

    public List<CheckIn> CheckIns { get; } = tables.Where<CheckIn>(nameof(CheckIn.PersonId), id);

    public List<EmailMessage> Letters { get; } = tables.Where<EmailMessage>(nameof(EmailMessage.PersonId), id);

    public List<AlertRow> Alerts { get; } = tables.Where<AlertRow>(nameof(AlertRow.StudentId), id);

    public List<AuditEntry> Audit { get; } = tables.Where<AuditEntry>(nameof(AuditEntry.StudentId), id);

    public Changes Erase(Changes changes) =>
        changes
            .Delete(Person is null ? [] : [Person])
            .Delete([.. Contacts, .. Memberships, .. Assignments, .. CheckIns, .. Letters, .. Alerts])
            .Save(
                Audit
                    .Where(entry => entry.What is not (Erased or Blanked))
                    .Select(entry => entry with { What = Blanked })
            );
}
