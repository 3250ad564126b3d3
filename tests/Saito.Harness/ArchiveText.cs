using System.IO.Compression;

namespace Saito.Harness;

/// <summary>Reads an archive as a stranger would, with nothing but gzip.</summary>
public static class ArchiveText
{
    public static string[] Files(string folder, string pattern = "*.csv.gz") =>
        [.. Directory.GetFiles(folder, pattern, SearchOption.AllDirectories).Order()];

    public static IEnumerable<string> Rows(string folder, string pattern = "*.csv.gz")
    {
        foreach (var path in Files(folder, pattern))
        {
            using var text = new StreamReader(new GZipStream(File.OpenRead(path), CompressionMode.Decompress));
            if (text.ReadLine() is not ("time,device,channel,value" or "time,device,channel,grid"))
            {
                throw new InvalidDataException($"{path} has no header.");
            }

            while (text.ReadLine() is { } row)
            {
                yield return row.StartsWith(Path.GetFileName(Path.GetDirectoryName(path))!, StringComparison.Ordinal)
                    ? row
                    : throw new InvalidDataException($"{path} has a row of another day.");
            }
        }
    }

    /// <summary>In the order of /api/readings.</summary>
    public static List<Reading> Readings(string folder) =>
        [
            .. Rows(folder)
                .Select(Reading.Parse)
                .OrderBy(row => row.Device, StringComparer.Ordinal)
                .ThenBy(row => row.Channel, StringComparer.Ordinal)
                .ThenBy(row => row.Time),
        ];
}
