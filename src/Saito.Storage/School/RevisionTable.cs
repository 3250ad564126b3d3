using System.Data.Common;
using Dapper;

namespace Saito.Storage.School;

/// <summary>
/// Counts the changes to the roster, and to each class. Servers compare the counts to learn what to read again,
/// and a change commits by compare-and-swap on them.
/// </summary>
public sealed class RevisionTable
{
    // The other rows have their class's id. A missing row stands for revision 0.
    private const long RosterId = 0;

    private const string OneSql = "SELECT Revision FROM Revisions WHERE Id = @id";
    private const string ClassesSql = "SELECT Id, Revision FROM Revisions WHERE Id <> @RosterId";
    private const string FirstSql = "INSERT INTO Revisions (Id, Revision) VALUES (@id, 1)";
    private const string SwapSql = "UPDATE Revisions SET Revision = Revision + 1 WHERE Id = @id AND Revision = @seen";

    private readonly Engine _engine;

    internal RevisionTable(Engine engine) => _engine = engine;

    public long OfRoster() => Of(RosterId);

    public long OfClass(long classId) => Of(classId);

    public Dictionary<long, long> OfClasses() =>
        _engine.Query<(long Id, long Revision)>(ClassesSql, new { RosterId }).ToDictionary();

    /// <summary>
    /// Returns false, and writes nothing, if another change came first: a revision has moved, or a unique index refuses
    /// a second running lesson of a class, a second wearer of a device or a second place in a class.
    /// </summary>
    public bool TryCommit(ClassChange change)
    {
        try
        {
            return _engine.TryWriteInGroup((connection, transaction) => TryWrite(change, connection, transaction));
        }
        catch (StoreException error) when (error.Fault == StoreFault.KeyExists)
        {
            return false;
        }
    }

    private static bool TryWrite(ClassChange change, DbConnection connection, DbTransaction transaction)
    {
        if (change is RosterChange roster && !TrySwap(RosterId, roster.SeenRevision))
        {
            return false;
        }

        foreach (var (classId, next) in change.Classes)
        {
            if (!TrySwap(classId, next.Revision - 1))
            {
                return false;
            }
        }

        foreach (var (sql, arguments) in change.Statements)
        {
            connection.Execute(sql, arguments, transaction);
        }

        return true;

        bool TrySwap(long id, long seen) =>
            connection.Execute(seen == 0 ? FirstSql : SwapSql, new { id, seen }, transaction) > 0;
    }

    private long Of(long id) => _engine.Query<long>(OneSql, new { id }).SingleOrDefault();
}
