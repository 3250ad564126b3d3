using Dapper;
using Microsoft.Data.SqlClient;

namespace Saito.Storage.SqlServer;

/// <summary>Settings that change speed and placement but no result, for the servers that have them.</summary>
internal static class PhysicalTuning
{
    // Past 5,000 rows a statement would lock the whole table and stop the other writers.
    private const string RowLocksSql = """
        IF EXISTS (SELECT 1 FROM sys.tables WHERE object_id = OBJECT_ID('dbo.Readings') AND lock_escalation_desc <> 'DISABLE')
            ALTER TABLE dbo.Readings SET (LOCK_ESCALATION = DISABLE);
        """;

    public static void Apply(SqlConnection connection, ServerTraits traits)
    {
        if (!traits.IsBabelfish)
        {
            connection.Execute(RowLocksSql);
        }
    }
}
