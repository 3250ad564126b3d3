namespace Saito.Diagnostics.Databases;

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
