namespace Saito.Diagnostics.Databases;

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
