using Dapper;
using Microsoft.Data.SqlClient;

namespace Saito.Storage.SqlServer;

/// <summary>A lock among all servers on a database. It has its own session, so it ends if its owner dies.</summary>
internal sealed class ApplicationLock(SqlConnection connection, string name) : IDistributedLock
{
    private const string TakeSql = """
        DECLARE @result int;
        EXEC @result = sp_getapplock
            @Resource = @name, @LockMode = 'Exclusive', @LockOwner = 'Session', @LockTimeout = @waitMilliseconds;
        SELECT @result;
        """;

    private const string AliveSql = "SELECT 1";
    private const string ReleaseSql = "EXEC sp_releaseapplock @Resource = @name, @LockOwner = 'Session';";

    public static ApplicationLock? TryTake(SqlConnectionStringBuilder target, string name, TimeSpan wait)
    {
        // Babelfish shares lock names among its databases.
        name = $"{name}.{target.InitialCatalog.ToUpperInvariant()}";

        // A connection that silently reconnected would have lost the lock.
        var own = new SqlConnectionStringBuilder(target.ConnectionString) { Pooling = false, ConnectRetryCount = 0 };
        var connection = new SqlConnection(own.ConnectionString);
        var taken = false;
        try
        {
            connection.Open();
            var waitMilliseconds = (int)wait.TotalMilliseconds;
            var result = connection.ExecuteScalar<int>(TakeSql, new { name, waitMilliseconds });
            taken = result >= 0;
            return taken ? new ApplicationLock(connection, name) : null;
        }
        finally
        {
            if (!taken)
            {
                connection.Dispose();
            }
        }
    }

    public void EnsureHeld()
    {
        try
        {
            connection.Execute(AliveSql);
        }
        catch (Exception error) when (error is SqlException or InvalidOperationException)
        {
            throw new StoreException(
                StoreFault.Unavailable,
                $"The connection to SQL Server broke, and the lock on this work went with it. {error.Message}",
                error
            );
        }
    }

    public void Dispose()
    {
        try
        {
            // Closing alone frees the lock only once the server notices, which the next taker may not wait for.
            connection.Execute(ReleaseSql, new { name });
        }
        catch (Exception error) when (error is SqlException or InvalidOperationException)
        {
            // The session is gone, and the lock with it.
        }

        connection.Dispose();
    }
}
