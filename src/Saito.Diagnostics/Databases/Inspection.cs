using System.Data.Common;
using Dapper;
using Microsoft.Data.SqlClient;
using Microsoft.Data.Sqlite;
using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Storage.Database;
using Saito.Storage.SqlServer;

namespace Saito.Diagnostics.Databases;

/// <summary>
/// What can be read about a database. Unlike a <see cref="Store"/>, this never creates, migrates or writes.
/// </summary>
/// <param name="Exists">False until a server has started on it.</param>
/// <param name="Parts">What it has archived.</param>
/// <param name="SqlServer">Null for the embedded store.</param>
public sealed record Inspection(bool Exists, List<Part> Parts, SqlServerFacts? SqlServer)
{
    private const string HasPartsSql = "SELECT COUNT(*) FROM sys.tables WHERE name = 'ArchiveParts'";
    private const string PartsSql = "SELECT * FROM ArchiveParts";

    /// <summary>Throws <see cref="StoreException"/> if the database cannot be read.</summary>
    public static Inspection Of(StoreOptions options) =>
        string.IsNullOrEmpty(options.SqlServer)
            ? OfFile(Path.Combine(options.DataFolder, Store.EmbeddedFile))
            : OfServer(SqlServerEngine.Parse(options.SqlServer));

    private static Inspection OfFile(string path)
    {
        if (!File.Exists(path))
        {
            return new Inspection(Exists: false, Parts: [], SqlServer: null);
        }

        try
        {
            // SQLite makes a write-ahead log even for a reader, unless it is told that nobody writes to the file.
            var source = File.Exists(path + "-wal") ? path : $"file:{Uri.EscapeDataString(path)}?immutable=1";
            using var connection = new SqliteConnection(
                new SqliteConnectionStringBuilder
                {
                    DataSource = source,
                    Mode = SqliteOpenMode.ReadOnly,
                    Pooling = false,
                }.ToString()
            );
            return new Inspection(Exists: true, PartsOf(connection), SqlServer: null);
        }
        catch (SqliteException error)
        {
            throw new StoreException(
                StoreFault.Setup,
                $"Cannot read {path}. Check that it is Saito's database and that this user may read it. "
                    + error.Message,
                error
            );
        }
    }

    private static Inspection OfServer(SqlConnectionStringBuilder target)
    {
        try
        {
            using var connection = new SqlConnection(
                new SqlConnectionStringBuilder(target.ConnectionString) { Pooling = false }.ConnectionString
            );
            try
            {
                connection.Open(SqlConnectionOverrides.OpenWithoutRetry);
            }
            catch (SqlException error) when (SqlServerAdvice.IsDatabaseClosed(error))
            {
                using var master = DatabaseCreation.Master(target);
                master.Open();
                if (DatabaseCreation.Exists(master, target))
                {
                    throw;
                }

                var serverFacts = SqlServerSurvey.Of(master, target, ServerTraits.Of(master), exists: false);
                return new Inspection(Exists: false, Parts: [], serverFacts);
            }

            var parts = connection.ExecuteScalar<int>(HasPartsSql) > 0 ? PartsOf(connection) : [];
            var facts = SqlServerSurvey.Of(connection, target, ServerTraits.Of(connection), exists: true);
            return new Inspection(Exists: true, parts, facts);
        }
        catch (Exception error) when (SqlServerAdvice.For(error, target) is { } advice)
        {
            throw advice;
        }
    }

    private static List<Part> PartsOf(DbConnection connection) => connection.Query<Part>(PartsSql).AsList();
}
