using System.IO.Compression;
using System.Text;

namespace Saito.Harness;

/// <summary>Searches every byte of a folder, as someone who had the disk would.</summary>
public static class DiskSearch
{
    /// <summary>A number as the text, the journal and SQLite each store it.</summary>
    public static byte[][] PatternsOf(double value) =>
        [
            Encoding.UTF8.GetBytes(value.ToString(System.Globalization.CultureInfo.InvariantCulture)),
            BitConverter.GetBytes(value),
            [.. BitConverter.GetBytes(value).Reverse()],
        ];

    public static byte[][] PatternsOf(params string[] texts) => [.. texts.Select(Encoding.UTF8.GetBytes)];

    /// <summary>The files, below the folder, that hold any of the patterns once they are gunzipped.</summary>
    public static string[] FilesWith(string folder, params byte[][] patterns) =>
        [
            .. from path in Directory.GetFiles(folder, "*", SearchOption.AllDirectories).Order(StringComparer.Ordinal)
            let bytes = Read(path)
            where patterns.Any(pattern => bytes.AsSpan().IndexOf(pattern) >= 0)
            select Path.GetRelativePath(folder, path).Replace('\\', '/'),
        ];

    private static byte[] Read(string path)
    {
        var name = Path.GetFileName(path);

        // A server locks this file of two numbers, and its probes of the drive.
        if (name == "checkpoint" || name.StartsWith("probe-", StringComparison.Ordinal))
        {
            return [];
        }

        try
        {
            using var file = new FileStream(
                path,
                FileMode.Open,
                FileAccess.Read,
                FileShare.ReadWrite | FileShare.Delete
            );
            using var content = path.EndsWith(".gz", StringComparison.Ordinal)
                ? new GZipStream(file, CompressionMode.Decompress)
                : (Stream)file;
            using var bytes = new MemoryStream();
            content.CopyTo(bytes);
            return bytes.ToArray();
        }
        catch (FileNotFoundException)
        {
            // A running server has deleted it since it was listed.
            return [];
        }
    }
}
