using System.Security.Cryptography;
using Microsoft.Data.SqlClient;
using Saito.Storage;
using Saito.Storage.Database;
using Saito.Storage.SqlServer;
using Saito.Storage.Tables;

namespace Saito.Diagnostics.Studies;

/// <summary>
/// A store to measure with. On SQL Server it is a new database, whichever one the connection string names, and
/// disposing drops it.
/// </summary>
public sealed class ScratchStore : IDisposable
{
    private readonly SqlConnectionStringBuilder? _target;
    private readonly SampleTables _archive;

    /// <param name="options">Where the store goes. Its folder is the caller's to remove.</param>
    /// <param name="archiveFolder">For the embedded store's archive table.</param>
    /// <param name="key">The key of the hot table.</param>
    public ScratchStore(StoreOptions options, string archiveFolder, StudyKey key)
    {
        if (options.SqlServer is { } server)
        {
            _target = SqlServerEngine.Parse(server);
            _target.InitialCatalog =
                $"{_target.InitialCatalog}_bench_{RandomNumberGenerator.GetHexString(8, lowercase: true)}";
        }

        Store = new Store(
            options with
            {
                SqlServer = _target?.ConnectionString,
                Key = key == StudyKey.Natural ? KeyKind.Natural : KeyKind.Guid,
                IsScratch = true,
            }
        );
        try
        {
            Store.Prepare();
            _archive = Store.OpenArchive(archiveFolder);
        }
        catch (StoreException)
        {
            // The first failure is the one to report.
            _ = TryRemove();
            throw;
        }

        Hot = new StudyTable(Store.Hot.Readings.Engine, "Readings", key);
        Archived = new StudyTable(_archive.Readings.Engine, "ArchivedReadings", StudyKey.Natural);
    }

    public Store Store { get; }

    public StudyTable Hot { get; }

    public StudyTable Archived { get; }

    /// <summary>The product and its version.</summary>
    public string Product =>
        Store.Hot.Readings.Engine.Read(connection =>
            connection is SqlConnection server ? ServerTraits.Of(server).Product : $"SQLite {connection.ServerVersion}"
        );

    /// <summary>The part of a connection string that may be shown.</summary>
    public static string HostOf(string connectionString) => SqlServerEngine.Parse(connectionString).DataSource;

    public void Dispose()
    {
        _archive.Dispose();
        if (TryRemove() is { } error)
        {
            throw new StoreException(
                StoreFault.Setup,
                $"The scratch database {_target!.InitialCatalog} is still on {_target.DataSource}. "
                    + $"Drop it there. {error.Message}",
                error
            );
        }
    }

    private SqlException? TryRemove()
    {
        Store.Dispose();
        try
        {
            if (_target is not null)
            {
                DatabaseCreation.Drop(_target);
            }

            return null;
        }
        catch (SqlException error)
        {
            return error;
        }
    }
}
