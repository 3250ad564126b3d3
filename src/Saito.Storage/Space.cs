namespace Saito.Storage;

/// <summary>Something that can fill up: a volume, or a database with a limit on its size.</summary>
public sealed record Space(string Name, long FreeBytes, long TotalBytes)
{
    /// <summary>How long a small write takes to reach the drive, where that is known.</summary>
    public double? SyncMilliseconds { get; init; }

    /// <summary>On SQL Server Express, the last fifth is about two school days.</summary>
    public bool IsLow => FreeBytes < TotalBytes / 5;
}
