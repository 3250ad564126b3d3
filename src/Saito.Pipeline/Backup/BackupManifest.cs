using System.IO.Compression;
using System.IO.Hashing;
using System.Text.Json;
using System.Text.Json.Serialization;
using Saito.Storage.Database;

namespace Saito.Pipeline.Backup;

/// <summary>A file in a backup. Its name begins with data/ or archive/.</summary>
public sealed record BackupEntry(string Name, long Bytes, string Sha256);

/// <summary>The list of all that a backup holds. It is the last entry of the ZIP file.</summary>
/// <param name="Version">The format of the backup.</param>
/// <param name="Began">Every reading that was acknowledged before this is in it.</param>
/// <param name="Files">The other entries.</param>
public sealed partial record BackupManifest(int Version, DateTimeOffset Began, List<BackupEntry> Files)
{
    internal const int CurrentVersion = 1;
    internal const string DataPrefix = "data/";
    internal const string ArchivePrefix = "archive/";

    private const string EntryName = "saito-backup.json";
    private const int MaxBytes = 256 << 20;

    /// <summary>False for a school on SQL Server.</summary>
    [JsonIgnore]
    public bool HasDatabase => Files.Exists(file => file.Name == DataPrefix + Store.EmbeddedFile);

    /// <summary>Null if the backup is of a newer format.</summary>
    internal static BackupManifest? Read(ZipArchive zip)
    {
        var entry = zip.GetEntry(EntryName);
        if (entry is null || entry.Length > MaxBytes)
        {
            throw new InvalidDataException($"It has no {EntryName}.");
        }

        var bytes = new byte[entry.Length];
        using (var content = entry.Open())
        {
            content.ReadExactly(bytes);
        }

        if (Crc32.HashToUInt32(bytes) != entry.Crc32)
        {
            throw new InvalidDataException($"{EntryName} fails its checksum.");
        }

        using var json = JsonDocument.Parse(bytes);
        var version = json.RootElement.GetProperty("version").GetInt32();
        return version > CurrentVersion ? null : json.Deserialize(BackupJson.Default.BackupManifest);
    }

    internal void Write(ZipArchive zip)
    {
        using var content = zip.CreateEntry(EntryName).Open();
        JsonSerializer.Serialize(content, this, BackupJson.Default.BackupManifest);
    }

    [JsonSourceGenerationOptions(
        JsonSerializerDefaults.Web,
        WriteIndented = true,
        RespectRequiredConstructorParameters = true,
        RespectNullableAnnotations = true
    )]
    [JsonSerializable(typeof(BackupManifest))]
    private sealed partial class BackupJson : JsonSerializerContext;
}
