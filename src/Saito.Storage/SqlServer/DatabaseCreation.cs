using System.Data;
using Dapper;
using Microsoft.Data.SqlClient;

namespace Saito.Storage.SqlServer;

/// <summary>Opens Saito's database, and creates it first if it is missing and the login may.</summary>
internal static class DatabaseCreation
{
    private const string ExistsSql = "SELECT COUNT(*) FROM sys.databases WHERE name = @name";
    private const string DefaultFolderSql = "SELECT CAST(SERVERPROPERTY('InstanceDefaultDataPath') AS nvarchar(4000))";
    private const int AlreadyExists = 1801;
    private const int Attempts = 10;
    private const int CreateTimeoutSeconds = 300;

    public static SqlConnection OpenOrCreate(SqlConnectionStringBuilder target, StoreOptions options)
    {
        var connection = new SqlConnection(target.ConnectionString);
        try
        {
            connection.Open(SqlConnectionOverrides.OpenWithoutRetry);
        }
        catch (SqlException error) when (SqlServerAdvice.IsDatabaseClosed(error))
        {
            if (!TryCreate(target, options))
            {
                throw;
            }

            connection.Open();
        }

        return connection;
    }

    /// <summary>The statements that make a database. DDL takes no parameters, so names and paths are quoted here.</summary>
    internal static IEnumerable<string> Statements(string database, string? dataFolder, string? logFolder, ServerTraits traits)
    {
        var name = Quote.Name(database);
        if (!traits.HasFiles || dataFolder is null)
        {
            yield return $"CREATE DATABASE {name}";
        }
        else
        {
            yield return $"CREATE DATABASE {name} ON PRIMARY {Quote.File(database, dataFolder, ".mdf")} " +
                $"LOG ON {Quote.File(database + "_log", logFolder ?? dataFolder, ".ldf")}";
        }

        if (traits.HasFiles)
        {
            // Under full recovery the log grows until someone backs it up. Express closes idle databases by default.
            yield return $"ALTER DATABASE {name} SET RECOVERY SIMPLE";
            yield return $"ALTER DATABASE {name} SET AUTO_CLOSE OFF";
        }
    }

    private static bool TryCreate(SqlConnectionStringBuilder target, StoreOptions options)
    {
        using var master = new SqlConnection(new SqlConnectionStringBuilder(target.ConnectionString) { InitialCatalog = "master", Pooling = false }.ConnectionString);
        try
        {
            master.Open();
        }
        catch (SqlException)
        {
            // A login confined to one database. The first failure is the one to report.
            return false;
        }

        if (master.ExecuteScalar<int>(ExistsSql, new { name = target.InitialCatalog }) > 0)
        {
            return true;
        }

        var traits = ServerTraits.Of(master);
        if (!traits.HasFiles && (options.SqlDataPath ?? options.SqlLogPath) is not null)
        {
            throw new StoreException(StoreFault.Setup, "This server places its own files. Leave out --sql-data-path and --sql-log-path.");
        }

        var dataFolder = options.SqlDataPath ?? (traits.HasFiles ? master.ExecuteScalar<string?>(DefaultFolderSql) : null);
        foreach (var statement in Statements(target.InitialCatalog, dataFolder, options.SqlLogPath, traits))
        {
            Run(master, statement, target);
        }

        return true;
    }

    private static void Run(SqlConnection master, string statement, SqlConnectionStringBuilder target)
    {
        for (var attempt = 1; ; attempt++)
        {
            try
            {
                master.Execute(statement, commandTimeout: CreateTimeoutSeconds);
                return;
            }
            catch (SqlException error) when (error.Number == AlreadyExists)
            {
                // Another Saito server made it first.
                return;
            }
            catch (SqlException error) when (attempt < Attempts && SqlServerAdvice.For(error, target)?.Fault == StoreFault.Away && master.State == ConnectionState.Open)
            {
                // A server makes one database at a time, and fails the others.
                Thread.Sleep(500);
            }
        }
    }
}
