using Saito.Storage;

namespace Saito.Diagnostics.Databases;

/// <summary>A SQL Server database as its catalogue describes it.</summary>
public sealed record SqlServerFacts
{
    public required string Product { get; init; }

    /// <summary>The database's name, quoted for a statement.</summary>
    public required string Database { get; init; }

    /// <summary>Whether the connection is encrypted, to a server that has to prove who it is.</summary>
    public required bool IsVerified { get; init; }

    /// <summary>The room under the limit of the edition or service, if it has one.</summary>
    public required Answer<List<Space>> Limit { get; init; }

    public required Answer<List<DatabaseFile>> Files { get; init; }

    public required Answer<List<FileVolume>> Volumes { get; init; }

    public required Answer<DatabaseSettings> Settings { get; init; }

    /// <summary>Empty if the log has never been backed up.</summary>
    public required Answer<List<int>> HoursSinceLogBackup { get; init; }
}
