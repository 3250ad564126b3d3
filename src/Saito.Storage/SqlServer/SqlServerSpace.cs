using System.Data.Common;
using Dapper;
using Microsoft.Data.SqlClient;

namespace Saito.Storage.SqlServer;

/// <summary>How full the database and the server's volumes are, as far as the server and the login let on.</summary>
internal static class SqlServerSpace
{
    private const string UsedSql =
        "SELECT SUM(CAST(FILEPROPERTY(name, 'SpaceUsed') AS bigint)) * 8192 FROM sys.database_files WHERE type = 0";

    // A file on another filegroup holds its whole size against the limit, used or not.
    private const string IdleElsewhereSql = """
        SELECT COALESCE(SUM(CAST(size AS bigint) - FILEPROPERTY(name, 'SpaceUsed')), 0) * 8192 FROM sys.database_files WHERE type = 0 AND data_space_id <> 1
        """;

    // The mount point can be empty, and on Linux it is null. It has the server's collation, which may not be the database's.
    private const string VolumesSql = """
        SELECT COALESCE(NULLIF(v.volume_mount_point, ''), f.physical_name COLLATE DATABASE_DEFAULT) AS Place, MIN(v.available_bytes) AS FreeBytes, MIN(v.total_bytes) AS TotalBytes
        FROM sys.database_files f CROSS APPLY sys.dm_os_volume_stats(DB_ID(), f.file_id) v
        GROUP BY COALESCE(NULLIF(v.volume_mount_point, ''), f.physical_name COLLATE DATABASE_DEFAULT)
        """;

    /// <summary>Empty where there is no limit.</summary>
    public static List<Space> UnderLimit(DbConnection connection, ServerTraits traits) =>
        traits.LimitBytes is { } limit
            ?
            [
                new Space(
                    "the database's size limit",
                    Math.Max(
                        0,
                        limit
                            - connection.ExecuteScalar<long>(UsedSql)
                            - connection.ExecuteScalar<long>(IdleElsewhereSql)
                    ),
                    limit
                ),
            ]
            : [];

    public static List<Space> Of(DbConnection connection, ServerTraits traits)
    {
        var spaces = UnderLimit(connection, traits);
        try
        {
            var volumes = traits.HasFiles
                ? connection.Query<(string Place, long FreeBytes, long TotalBytes)>(VolumesSql)
                : [];
            spaces.AddRange(
                volumes.Select(volume => new Space(
                    $"SQL Server's volume {volume.Place}",
                    volume.FreeBytes,
                    volume.TotalBytes
                ))
            );
        }
        catch (SqlException error) when (SqlServerAdvice.IsPermissionDenied(error))
        {
            // Volumes need VIEW SERVER STATE, which Saito can do without.
        }

        return spaces;
    }
}
