using Dapper;
using Microsoft.Data.Sqlite;

namespace Saito.Storage.Embedded;

/// <summary>Copies of a SQLite file that hold only its rows: no free pages, and no remains of deleted rows.</summary>
internal static class SqliteCopy
{
    private static readonly TimeSpan MaxWaitForReaders = TimeSpan.FromSeconds(30);
    private static readonly TimeSpan PollPeriod = TimeSpan.FromMilliseconds(20);

    /// <summary>Writes a snapshot to a new file. Others may write to the source meanwhile.</summary>
    public static void Write(SqliteConnection source, string target)
    {
        File.Delete(target);
        var options = new FileStreamOptions { Mode = FileMode.CreateNew, Access = FileAccess.Write };
        if (!OperatingSystem.IsWindows())
        {
            options.UnixCreateMode = UnixFileMode.UserRead | UnixFileMode.UserWrite;
        }

        // The file is created here, so that it is private before any row is in it.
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

        EmptyLog(writer);
    }

    private static void EmptyLog(SqliteConnection writer)
    {
        var deadline = DateTime.UtcNow + MaxWaitForReaders;
        while (true)
        {
            var isBusy = writer.ExecuteScalar<bool>("PRAGMA wal_checkpoint(TRUNCATE)");
            if (!isBusy)
            {
                return;
            }

            if (DateTime.UtcNow > deadline)
            {
                throw new StoreException(
                    StoreFault.Unavailable,
                    $"Another program keeps reading {writer.DataSource}. Close it there."
                );
            }

            Thread.Sleep(PollPeriod);
        }
    }
}
