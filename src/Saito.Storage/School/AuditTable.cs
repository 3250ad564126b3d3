namespace Saito.Storage.School;

/// <summary>Who viewed, exported or changed what.</summary>
public sealed class AuditTable
{
    /// <summary>What the log says of an erasure.</summary>
    public const string Erased = "Erased all that was held on a person";

    /// <summary>Replaces an erased person's entries, which may hold health data. Who looked, and when, stays.</summary>
    public const string Blanked = "(erased)";

    // An entry may reach the database after its student was erased, from another server or from a spool.
    internal const string AddSql = $"""
        INSERT INTO AuditLog (Id, Time, Who, What, StudentId)
        SELECT @Id, @Time, @Who,
            CASE WHEN @StudentId <> 0 AND NOT EXISTS (SELECT 1 FROM People WHERE Id = @StudentId)
                AND EXISTS (SELECT 1 FROM AuditLog WHERE StudentId = @StudentId AND What = '{Erased}')
            THEN '{Blanked}' ELSE @What END,
            @StudentId
        WHERE NOT EXISTS (SELECT 1 FROM AuditLog WHERE Id = @Id)
        """;

    private const string NewestSql = "SELECT * FROM AuditLog WHERE Id < @beforeId ORDER BY Id DESC" + Engine.Limit;

    private const string NewestOfStudentSql =
        "SELECT * FROM AuditLog WHERE StudentId = @studentId AND Id < @beforeId ORDER BY Id DESC" + Engine.Limit;

    internal const string BlankSql =
        $"UPDATE AuditLog SET What = '{Blanked}' WHERE StudentId = @id AND What <> '{Erased}'";

    private readonly Engine _engine;

    internal AuditTable(Engine engine) => _engine = engine;

    /// <summary>Adds the entries that are not there yet, so that trying again adds nothing twice.</summary>
    public void Add(IEnumerable<AuditEntry> entries) => _engine.Change(AddSql, entries);

    /// <summary>Newest first, of one student or of everyone.</summary>
    public List<AuditEntry> Newest(long? studentId, long beforeId = long.MaxValue, int limit = int.MaxValue) =>
        _engine.Query<AuditEntry>(
            studentId is null ? NewestSql : NewestOfStudentSql,
            new
            {
                studentId,
                beforeId,
                limit,
            }
        );
}
