namespace Saito.Storage.School;

internal static class Upserts
{
    /// <summary>
    /// Runs, for each row, a statement that inserts it only if its id is not there. Two servers can both find that it
    /// is not. The slower one then fails on the key, and at its second attempt finds the other's row.
    /// </summary>
    public static void Upsert<T>(this Engine engine, string sql, IReadOnlyList<T> rows)
        where T : SchoolRow
    {
        if (rows.Count == 0)
        {
            return;
        }

        try
        {
            engine.Change(sql, rows);
        }
        catch (StoreException error) when (error.Fault == StoreFault.KeyExists)
        {
            engine.Change(sql, rows);
        }
    }
}
