namespace Saito.Storage.School;

/// <summary>The writes that begin a person's erasure.</summary>
public static class ErasureWrites
{
    private const string SetNoteSql = "UPDATE LessonNotes SET Note = @Note WHERE Id = @Id";
    private const string AddSpanSql = """
        INSERT INTO ErasureSpans (Id, PersonId, Device, Channel, FromTime, ToTime)
        VALUES (@Id, @PersonId, @Device, @Channel, @FromTime, @ToTime)
        """;

    /// <summary>Deletes a person's rows, and says in the audit log who did.</summary>
    public static void Erase(this RosterChange change, PersonalRows rows, string who, long now)
    {
        // So that no other server gives them a device meanwhile.
        foreach (var member in rows.Memberships)
        {
            change.DependOn(member.ClassId);
        }

        foreach (var assignment in rows.Assignments.Where(assignment => assignment.IsOpen))
        {
            change.DependOn(assignment.ClassId);
        }

        var entry = new AuditEntry
        {
            Time = now,
            Who = who,
            What = AuditTable.Erased,
            StudentId = rows.Person.Id,
        };
        change.Write(PersonalDataTable.EraseSql, new { id = rows.Person.Id });
        change.Write(AuditTable.AddSql, entry);
    }

    public static void Delete(this RosterChange change, IEnumerable<AlertRow> alerts) =>
        change.WriteEach(AlertTable.DeleteSql, alerts);

    public static void Save(this RosterChange change, IEnumerable<LessonNote> notes) =>
        change.WriteEach(SetNoteSql, notes);

    public static void Add(this RosterChange change, IEnumerable<ErasureSpan> spans) =>
        change.WriteEach(AddSpanSql, spans);
}
