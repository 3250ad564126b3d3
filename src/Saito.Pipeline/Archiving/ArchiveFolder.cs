using System.Globalization;
using Saito.Storage;

namespace Saito.Pipeline.Archiving;

/// <summary>The names of the files in an archive. A part's name is its day's folder and its number: 2027-01-31/part-0001.</summary>
public sealed class ArchiveFolder(string root)
{
    public const string Marker = "SAITO-ARCHIVE.txt";

    private const string DayFormat = "yyyy-MM-dd";
    private const string ManifestEnding = ".manifest.json";
    private const string ReadingsEnding = ".csv.gz";
    private const string FramesEnding = ".frames.gz";
    private const string PartialEnding = ".partial";

    public string Root => root;

    /// <summary>A mount point without its disk is an empty folder. The marker tells it from an archive.</summary>
    public bool IsPresent => File.Exists(Path.Combine(root, Marker));

    public void Create()
    {
        Disk.CreateFolder(root);
        Disk.Replace(Path.Combine(root, Marker), "This is a Saito archive: a folder of gzipped CSV for each UTC day. Saito writes here only while this file exists.\n"u8);
    }

    public void EnsurePresent()
    {
        if (!IsPresent)
        {
            throw new ArchiveException($"The archive is not at {root}: there is no {Marker}. Mount its disk, or point --archive to where it is now. " +
                "To begin a new archive there instead, create an empty file of that name.");
        }
    }

    internal static long DayOf(string part) => TryParseDay(part.Split('/')[0]) ?? throw new ArgumentException($"{part} is not a part's name.", nameof(part));

    internal string ManifestPath(string part) => Path.Combine(root, part + ManifestEnding);

    internal string DataPath(string part, bool frames) => Path.Combine(root, part + (frames ? FramesEnding : ReadingsEnding));

    /// <summary>A part's text until its manifest is written, so that no reader of *.csv.gz ever sees rows that may be written again.</summary>
    internal string PartialPath(string part) => Path.Combine(root, part + PartialEnding);

    /// <summary>The parts that have a manifest, in the days that a range touches.</summary>
    internal IEnumerable<string> Parts(TimeRange range) => Find(range, ManifestEnding);

    internal IEnumerable<string> PartsWithData(TimeRange range) => Find(range, ReadingsEnding).Concat(Find(range, FramesEnding));

    internal IEnumerable<string> PartialParts() => Find(TimeRange.All, PartialEnding);

    /// <summary>Makes the day's folder, and returns a name that no file has and that is not <paramref name="taken"/>.</summary>
    internal string NewPart(long day, IReadOnlySet<string> taken)
    {
        EnsurePresent();
        var folder = UnixTime.ToDateTime(day).ToString(DayFormat, CultureInfo.InvariantCulture);
        Disk.CreateFolder(Path.Combine(root, folder));
        return Enumerable.Range(1, int.MaxValue).Select(number => $"{folder}/part-{number:D4}").First(part =>
            !taken.Contains(part) && !File.Exists(ManifestPath(part)) && !File.Exists(DataPath(part, true)) && !File.Exists(DataPath(part, false)));
    }

    private IEnumerable<string> Find(TimeRange range, string ending) =>
        from folder in new DirectoryInfo(root).GetDirectories().OrderBy(folder => folder.Name, StringComparer.Ordinal)
        where TryParseDay(folder.Name) is { } day && !range.Within(TimeRange.DayOf(day)).IsEmpty
        from file in folder.GetFiles("part-*" + ending).OrderBy(file => file.Name, StringComparer.Ordinal)
        select $"{folder.Name}/{file.Name[..^ending.Length]}";

    private static long? TryParseDay(string name) =>
        DateTimeOffset.TryParseExact(name, DayFormat, CultureInfo.InvariantCulture, DateTimeStyles.AssumeUniversal, out var day) ? UnixTime.From(day) : null;
}
