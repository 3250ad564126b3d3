using System.Globalization;
using System.IO.Enumeration;
using Saito.Storage;
using Saito.Storage.Archive;

namespace Saito.Pipeline.Archiving;

/// <summary>The names of the files in an archive. A part's name is its day's folder and its number: 2027-01-31/part-0001.</summary>
public sealed class ArchiveFolder(string root)
{
    public const string Marker = "SAITO-ARCHIVE.txt";

    private const string TablePattern = "archive-*.db*";
    private const string DayFormat = "yyyy-MM-dd";
    private const string ManifestEnding = ".manifest.json";
    private const string ReadingsEnding = ".csv.gz";
    private const string FramesEnding = ".frames.gz";
    private const string PartialEnding = ".partial";

    public string Root => root;

    /// <summary>A mount point without its disk is an empty folder. The marker tells it from an archive.</summary>
    public bool IsPresent => File.Exists(Path.Combine(root, Marker));

    /// <summary>A restore leaves this file, and the server takes it as the order to reconcile the archive with its database.</summary>
    internal string RestoredFlag => Path.Combine(root, "RESTORED.txt");

    public void Create()
    {
        Disk.CreateFolder(root);
        Disk.Replace(
            Path.Combine(root, Marker),
            "This is a Saito archive: a folder of gzipped CSV for each UTC day. Saito writes here only while this file exists.\n"u8
        );
    }

    public void EnsurePresent()
    {
        if (!IsPresent)
        {
            throw new ArchiveException(
                $"The archive is not at {root}: there is no {Marker}. Mount its disk, or point --archive to where it is now. "
                    + "To begin a new archive there instead, create an empty file of that name."
            );
        }
    }

    /// <summary>Keeps backups, which share this lock, apart from a job that rewrites parts. It holds among processes. Null if the other side has it.</summary>
    internal FileStream? TryLock(bool toRewrite)
    {
        EnsurePresent();
        try
        {
            return new FileStream(
                Path.Combine(root, Marker),
                FileMode.Open,
                toRewrite ? FileAccess.ReadWrite : FileAccess.Read,
                toRewrite ? FileShare.None : FileShare.Read
            );
        }
        catch (IOException error) when (IsLockedOut(error))
        {
            return null;
        }
    }

    /// <summary>Whether a file or folder is one of those at the top of this archive.</summary>
    internal bool Owns(FileSystemInfo entry) =>
        Path.GetDirectoryName(entry.FullName) == root
        && (
            entry.Name == Marker
            || entry.FullName == RestoredFlag
            || TryParseDay(entry.Name) is not null
            || FileSystemName.MatchesSimpleExpression(TablePattern, entry.Name)
        );

    /// <summary>The files of the embedded store's archive table.</summary>
    internal string[] TableFiles() => Directory.GetFiles(root, TablePattern);

    internal string NotOurs(Part part) =>
        $"{DataPath(part.Name, part.Frames)} is not the file that this database archived under that name.";

    internal static long DayOf(string part) =>
        TryParseDay(part.Split('/')[0]) ?? throw new ArgumentException($"{part} is not a part's name.", nameof(part));

    internal string ManifestPath(string part) => Path.Combine(root, part + ManifestEnding);

    internal string DataPath(string part, bool frames) =>
        Path.Combine(root, part + (frames ? FramesEnding : ReadingsEnding));

    /// <summary>A part's text until its manifest is written, so that no reader of *.csv.gz ever sees rows that may be written again.</summary>
    internal string PartialPath(string part) => Path.Combine(root, part + PartialEnding);

    /// <summary>The parts that have a manifest, in the days that a range touches.</summary>
    internal IEnumerable<string> Parts(TimeRange range) => Find(range, ManifestEnding);

    internal IEnumerable<string> PartsWithData(TimeRange range) =>
        Find(range, ReadingsEnding).Concat(Find(range, FramesEnding));

    internal IEnumerable<string> PartialParts() => Find(TimeRange.All, PartialEnding);

    /// <summary>Makes the day's folder, and returns a name that no file has and that is not <paramref name="taken"/>.</summary>
    internal string NewPart(long day, IReadOnlySet<string> taken)
    {
        EnsurePresent();
        var folder = UnixTime.ToDateTime(day).ToString(DayFormat, CultureInfo.InvariantCulture);
        Disk.CreateFolder(Path.Combine(root, folder));
        return Enumerable
            .Range(1, int.MaxValue)
            .Select(number => $"{folder}/part-{number:D4}")
            .First(part =>
                !taken.Contains(part)
                && !File.Exists(ManifestPath(part))
                && !File.Exists(DataPath(part, true))
                && !File.Exists(DataPath(part, false))
            );
    }

    private IEnumerable<string> Find(TimeRange range, string ending) =>
        from folder in new DirectoryInfo(root).GetDirectories().OrderBy(folder => folder.Name, StringComparer.Ordinal)
        where TryParseDay(folder.Name) is { } day && !range.Within(TimeRange.DayOf(day)).IsEmpty
        from file in folder.GetFiles("part-*" + ending).OrderBy(file => file.Name, StringComparer.Ordinal)
        select $"{folder.Name}/{file.Name[..^ending.Length]}";

    // EWOULDBLOCK on Linux and on macOS, and Windows's sharing violation.
    private static bool IsLockedOut(IOException error) => error.HResult is 11 or 35 or unchecked((int)0x80070020);

    private static long? TryParseDay(string name) =>
        DateTimeOffset.TryParseExact(
            name,
            DayFormat,
            CultureInfo.InvariantCulture,
            DateTimeStyles.AssumeUniversal,
            out var day
        )
            ? UnixTime.From(day)
            : null;
}
