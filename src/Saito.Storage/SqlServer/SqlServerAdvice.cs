using System.Net.Sockets;
using System.Security.Authentication;
using Microsoft.Data.SqlClient;

namespace Saito.Storage.SqlServer;

/// <summary>Sorts SQL Server's errors by what can be done about them.</summary>
internal static class SqlServerAdvice
{
    // What Windows reports for an untrusted, misnamed or expired certificate.
    private const int UntrustedRoot = unchecked((int)0x80090325);
    private const int WrongPrincipal = unchecked((int)0x80090322);
    private const int CertificateExpired = unchecked((int)0x80090328);

    /// <summary>The database is missing, offline or barred to this login. Babelfish says so with 911.</summary>
    public static bool IsDatabaseClosed(SqlException error) => error.Number is 4060 or 911;

    /// <summary>Babelfish has no number of its own for this.</summary>
    public static bool IsPermissionDenied(SqlException error) =>
        error.Number is 229 or 262 or 297 or 300 or 916 or 1088 or 2760 or 5011 or 15247
        || error.Message.StartsWith("permission denied", StringComparison.Ordinal);

    public static StoreException? For(Exception error, SqlConnectionStringBuilder target)
    {
        var (server, database) = (target.DataSource, target.InitialCatalog);
        if (error is not SqlException sql)
        {
            // SqlClient reports an empty pool, and a connection that broke between two commands, with these.
            return error is InvalidOperationException or IOException or SocketException or TimeoutException
                ? Away()
                : null;
        }

        if (
            sql.InnerException is AuthenticationException
            || sql.Number is UntrustedRoot or WrongPrincipal or CertificateExpired
        )
        {
            return Advice(
                StoreFault.Setup,
                $"The certificate of SQL Server at {server} is not trusted. Give the server one that this machine trusts, "
                    + "or name a copy of its own with ServerCertificate=FILE in the connection string. TrustServerCertificate=True skips the check."
            );
        }

        return sql.Number switch
        {
            2627 or 2601 => new(StoreFault.KeyExists, "A row with this key is already stored.", error),
            547 or 2628 or 4815 or 4816 or 7339 or 8023 or 8115 or 8152 => new(
                StoreFault.RowRefused,
                error.Message,
                error
            ),
            18456 or 18452 or 18470 or 18486 or 18487 or 18488 => Advice(
                StoreFault.Setup,
                $"SQL Server at {server} refused the sign-in. Check the user and password in the connection string, and that the login is enabled."
            ),
            _ when IsDatabaseClosed(sql) => Advice(
                StoreFault.Unavailable,
                $"Cannot open the database {database}. Check that it is online, and that this login has a user in it."
            ),
            _ when IsPermissionDenied(sql) => Advice(
                StoreFault.Setup,
                $"This login lacks a permission. Have an admin create the database {database} and make the login its db_owner."
            ),
            5105 or 5110 or 5123 or 5133 or 5149 or 5170 or 1802 => Advice(
                StoreFault.Setup,
                "SQL Server cannot create a database file. The folder must be a full path on SQL Server's own host, have room, and be writable by its service account."
            ),
            2714 => Advice(
                StoreFault.Setup,
                $"The database {database} has a table of another program. Give Saito a database of its own."
            ),
            3906 => Advice(
                StoreFault.Unavailable,
                $"The database {database} is read-only. Make it writable, or connect to the primary replica."
            ),
            40615 => Advice(
                StoreFault.Unavailable,
                $"The firewall of {server} does not let this machine in. Add a rule for its address."
            ),
            1101 or 1105 or 1827 or 9002 or 40544 => Advice(
                StoreFault.Unavailable,
                $"The database {database} or its log is full. Free space on its volume, raise its size limit, or archive old readings."
            ),
            _ => Away(),
        };

        StoreException Away() =>
            Advice(
                StoreFault.Unavailable,
                $"SQL Server at {server} is not available. Check that it runs and takes TCP connections from this machine."
            );

        StoreException Advice(StoreFault fault, string advice) =>
            new(
                fault,
                $"{advice} ({string.Join(' ', error.Message.Split('\n', StringSplitOptions.TrimEntries).Distinct())})",
                error
            );
    }
}
