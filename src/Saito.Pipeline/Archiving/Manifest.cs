using System.Security.Cryptography;
using System.Text.Json;
using System.Text.Json.Serialization;
using Saito.Storage;
using Saito.Storage.Archive;

namespace Saito.Pipeline.Archiving;

/// <summary>
/// Describes one part in full, so that the archive needs no database. A part exists once its manifest does.
/// </summary>
/// <param name="Version">The format of the manifest and its file.</param>
/// <param name="Frames">Whether the rows are mat frames rather than readings.</param>
/// <param name="Rows">The rows of the file, without its header.</param>
/// <param name="Bytes">The size of the file.</param>
/// <param name="TextBytes">The size of its rows before compression.</param>
/// <param name="Sha256">Of the file, as sha256sum prints it.</param>
/// <param name="Blocks">In the order of the file.</param>
/// <param name="Rewritten">Whether the file has been written again since it was archived, as erasure does.</param>
internal sealed partial record Manifest(
    int Version,
    bool Frames,
    long Rows,
    long Bytes,
    long TextBytes,
    string Sha256,
    List<ManifestBlock> Blocks,
    bool Rewritten = false
)
{
    public const int CurrentVersion = 1;

    public static Manifest Read(string path)
    {
        try
        {
            using var json = JsonDocument.Parse(File.ReadAllBytes(path));
            if (json.RootElement.GetProperty("version").GetInt32() > CurrentVersion)
            {
                throw new ArchiveException($"{path} was written by a newer Saito. Upgrade Saito to read it.");
            }

            var manifest = json.Deserialize(Json.Default.Manifest)!;
            manifest.EnsureWellFormed();
            return manifest;
        }
        catch (Exception error)
            when (error is JsonException or KeyNotFoundException or InvalidOperationException or FormatException)
        {
            throw new ArchiveException($"{path} is damaged: it is not a manifest. {error.Message}", error);
        }
    }

    public void Write(string path) =>
        Disk.Replace(path, JsonSerializer.SerializeToUtf8Bytes(this, Json.Default.Manifest));

    public bool Describes(Part part) => part.Samples == Rows && part.FileBytes == Bytes;

    public bool Describes(string path)
    {
        using var file = File.OpenRead(path);
        return file.Length == Bytes && Convert.ToHexStringLower(SHA256.HashData(file)) == Sha256;
    }

    public void EnsureDescribes(string path)
    {
        if (!File.Exists(path) || !Describes(path))
        {
            throw new ArchiveException(
                $"{path} is damaged: its SHA-256 or size is not the one in its manifest. Put both back from a backup."
            );
        }
    }

    public Block ToBlock(string part, ManifestBlock block, SeriesKey key = default) =>
        new()
        {
            DeviceId = key.Device,
            ChannelId = key.Channel,
            Frames = Frames,
            FirstTime = UnixTime.From(block.First),
            LastTime = UnixTime.From(block.Last),
            Samples = block.Rows,
            Part = part,
            StartByte = block.Offset,
            Bytes = block.Length,
        };

    /// <summary>Checks what the JSON reader lets through: a null in a list, and counts that cannot be.</summary>
    private void EnsureWellFormed()
    {
        if (Blocks.Exists(block => block is null))
        {
            throw new JsonException("One of its blocks is null.");
        }

        if (Rows is < 0 or > int.MaxValue)
        {
            throw new JsonException("Its row count is impossible.");
        }
    }

    [JsonSourceGenerationOptions(
        JsonSerializerDefaults.Web,
        WriteIndented = true,
        RespectRequiredConstructorParameters = true,
        RespectNullableAnnotations = true
    )]
    [JsonSerializable(typeof(Manifest))]
    private sealed partial class Json : JsonSerializerContext;
}
