using Dapper;
using Microsoft.Data.Sqlite;

namespace Saito.Storage.Embedded;

/// <summary>Copies of a SQLite file that hold its rows and nothing else: no free page, and no remains of a deleted row.</summary>
internal static class SqliteCopy
{
    private static readonly TimeSpan ReaderPatience = TimeSpan.FromSeconds(30);

    /// <summary>Writes the rows of one moment to a new file, beside any writer.</summary>
    public static void Write(SqliteConnection source, string target)
    {
        File.Delete(target);
        var options = new FileStreamOptions { Mode = FileMode.CreateNew, Access = FileAccess.Write };
        if (!OperatingSystem.IsWindows())
        {
            options.UnixCreateMode = UnixFileMode.UserRead | UnixFileMode.UserWrite;
        }

        new FileStream(target, options).Dispose();
        source.Execute("VACUUM INTO @target", new { target });
    }

    /// <summary>
    /// Overwrites a database with such a copy of itself, and empties its log. A plain VACUUM would put
    /// the copy in memory or in the system's temporary folder. The caller keeps other writes out.
    /// </summary>
    public static void Rebuild(SqliteConnection writer)
    {
        var path = writer.DataSource + ".tmp";
        try
        {
            Write(writer, path);
            using var copy = new SqliteConnection(
                new SqliteConnectionStringBuilder { DataSource = path, Pooling = false }.ToString()
            );
            copy.Open();
            copy.BackupDatabase(writer);
        }
        finally
        {
            File.Delete(path);
        }

        for (
            var until = DateTime.UtcNow + ReaderPatience;
            writer.ExecuteScalar<bool>("PRAGMA wal_checkpoint(TRUNCATE)");
            Thread.Sleep(20)
        )
        {
            if (DateTime.UtcNow > until)
            {
                throw new StoreException(
                    StoreFault.Unavailable,
                    $"Another program keeps reading {writer.DataSource}. Close it there."
                );
            }
        }
    }
}
