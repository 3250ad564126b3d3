using Saito.Storage;

namespace Saito.Diagnostics.Databases;

/// <summary>Why a question has no answer, and how to get one.</summary>
public sealed record Unanswered(string Reason, string Advice);

/// <summary>What a server answered, or why there is no answer.</summary>
public sealed record Answer<T>(T? Value, Unanswered? WhyNot = null)
    where T : class;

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

public enum FileRole
{
    Data = 0,
    Log = 1,
    Archive = 2,
}

public sealed record DatabaseFile
{
    public int Id { get; init; }

    /// <summary>The logical name, quoted for a statement.</summary>
    public string Name { get; init; } = "";

    public string Path { get; init; } = "";

    public FileRole Role { get; init; }

    public long SizeBytes { get; init; }

    /// <summary>The room inside the file.</summary>
    public long UnusedBytes { get; init; }

    /// <summary>Null for a file that may grow until its volume is full.</summary>
    public long? MaxBytes { get; init; }

    /// <summary>0 for a file that does not grow, and null for one that grows by a percentage.</summary>
    public long? GrowthBytes { get; init; }
}

/// <summary>The volume under a file, and the file's writes since SQL Server started.</summary>
public sealed record FileVolume
{
    public int FileId { get; init; }

    /// <summary>Empty where the server does not say, as on Linux.</summary>
    public string Mount { get; init; } = "";

    public long FreeBytes { get; init; }

    public long TotalBytes { get; init; }

    public long Writes { get; init; }

    public long WriteWaitMilliseconds { get; init; }
}

public sealed record DatabaseSettings
{
    /// <summary>Full or bulk-logged recovery, where log backups are the admin's to take.</summary>
    public bool NeedsLogBackups { get; init; }

    public bool ForcesDelayedDurability { get; init; }

    public bool ClosesWhenIdle { get; init; }

    public bool ShrinksByItself { get; init; }

    public bool HasChecksums { get; init; }

    public bool IsReadOnly { get; init; }
}
