using Dapper;
using Microsoft.Data.SqlClient;

namespace Saito.Storage.SqlServer;

/// <summary>What kind of server this is, which decides the physical steps that it can take.</summary>
internal sealed record ServerTraits
{
    private const string TraitsSql = """
        SELECT CAST(SERVERPROPERTY('EngineEdition') AS int) AS Edition,
               CAST(SERVERPROPERTY('ProductVersion') AS varchar(40)) AS ProductVersion,
               CAST(COALESCE(CAST(SERVERPROPERTY('Babelfish') AS int), 0) AS bit) AS IsBabelfish,
               CAST(DATABASEPROPERTYEX(DB_NAME(), 'MaxSizeInBytes') AS bigint) AS AzureLimitBytes,
               CAST(@@OPTIONS & 512 AS bit) AS HidesRowCounts
        """;

    /// <summary>2 is Standard, 3 Enterprise or Developer, 4 Express, and 5 or more a service in Azure.</summary>
    public int Edition { get; init; }

    public string ProductVersion { get; init; } = "0.0";

    public bool IsBabelfish { get; init; }

    /// <summary>Whether an admin chooses the files and the recovery model.</summary>
    public bool HasFiles => !IsBabelfish && Edition <= 4;

    public bool BillsEachDatabase => !IsBabelfish && Edition == 5;

    public long? AzureLimitBytes { get; init; }

    /// <summary>Whether the server's "user options" start each session with NOCOUNT on.</summary>
    public bool HidesRowCounts { get; init; }

    /// <summary>Every edition has it from 2016 SP1.</summary>
    public bool HasCompression =>
        !IsBabelfish && (Edition is not (2 or 4) || Version.Parse(ProductVersion) >= new Version(13, 0, 4001));

    /// <summary>The most that all data files together may hold. Express allows 10 GB, and 50 GB from 2025.</summary>
    public long? LimitBytes =>
        IsBabelfish ? null
        : Edition == 4 ? (Version.Parse(ProductVersion).Major >= 17 ? 50L : 10L) << 30
        : AzureLimitBytes > 0 ? AzureLimitBytes
        : null;

    public string Product =>
        IsBabelfish
            ? "Babelfish for PostgreSQL"
            : Edition switch
            {
                2 => $"SQL Server {ProductVersion} Standard or Web",
                3 => $"SQL Server {ProductVersion} Enterprise or Developer",
                4 => $"SQL Server {ProductVersion} Express",
                _ => "Azure SQL",
            };

    public static ServerTraits Of(SqlConnection connection) => connection.QuerySingle<ServerTraits>(TraitsSql);
}
