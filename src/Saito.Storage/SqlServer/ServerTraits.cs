using Dapper;
using Microsoft.Data.SqlClient;

namespace Saito.Storage.SqlServer;

/// <summary>What kind of server this is, which decides the physical steps that it can take.</summary>
internal sealed record ServerTraits
{
    // Values of EngineEdition. All that are higher than Express are services in Azure.
    private const int Standard = 2;
    private const int Enterprise = 3;
    private const int Express = 4;
    private const int AzureSqlDatabase = 5;

    // 512 is the bit of NOCOUNT in @@OPTIONS.
    private const string TraitsSql = """
        SELECT CAST(SERVERPROPERTY('EngineEdition') AS int) AS Edition,
               CAST(SERVERPROPERTY('ProductVersion') AS varchar(40)) AS ProductVersion,
               CAST(COALESCE(CAST(SERVERPROPERTY('Babelfish') AS int), 0) AS bit) AS IsBabelfish,
               CAST(DATABASEPROPERTYEX(DB_NAME(), 'MaxSizeInBytes') AS bigint) AS AzureLimitBytes,
               CAST(@@OPTIONS & 512 AS bit) AS HidesRowCounts
        """;

    private static readonly Version Sql2016Sp1 = new(13, 0, 4001);
    private static readonly Version Sql2025 = new(17, 0);

    /// <summary>The server's EngineEdition property.</summary>
    public int Edition { get; init; }

    public string ProductVersion { get; init; } = "0.0";

    public bool IsBabelfish { get; init; }

    /// <summary>Whether an admin chooses the files and the recovery model.</summary>
    public bool HasFiles => !IsBabelfish && Edition <= Express;

    public bool BillsEachDatabase => !IsBabelfish && Edition == AzureSqlDatabase;

    public long? AzureLimitBytes { get; init; }

    /// <summary>Whether the server's "user options" start each session with NOCOUNT on.</summary>
    public bool HidesRowCounts { get; init; }

    /// <summary>Every edition has it from 2016 SP1.</summary>
    public bool HasCompression =>
        !IsBabelfish && (Edition is not (Standard or Express) || Version.Parse(ProductVersion) >= Sql2016Sp1);

    /// <summary>The most that all data files together may hold. Express allows 10 GB, and 50 GB from 2025.</summary>
    public long? LimitBytes
    {
        get
        {
            if (IsBabelfish)
            {
                return null;
            }

            if (Edition == Express)
            {
                var gigabytes = Version.Parse(ProductVersion) >= Sql2025 ? 50L : 10L;
                return gigabytes << 30;
            }

            return AzureLimitBytes > 0 ? AzureLimitBytes : null;
        }
    }

    public string Product =>
        IsBabelfish
            ? "Babelfish for PostgreSQL"
            : Edition switch
            {
                Standard => $"SQL Server {ProductVersion} Standard or Web",
                Enterprise => $"SQL Server {ProductVersion} Enterprise or Developer",
                Express => $"SQL Server {ProductVersion} Express",
                _ => "Azure SQL",
            };

    public static ServerTraits Of(SqlConnection connection) => connection.QuerySingle<ServerTraits>(TraitsSql);
}
