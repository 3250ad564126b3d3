using Saito.Diagnostics.Databases;
using Saito.Pipeline;
using Saito.Storage;

namespace Saito.Diagnostics.Doctor;

/// <summary>
/// Judges where the files of Saito's SQL Server database are, how they grow, and the volumes under them.
/// </summary>
internal sealed class SqlServerFileFindings(SqlServerFacts facts, StoreOptions options, SpaceFindings space)
{
    private const long LeastGrowthBytes = 64 << 20;
    private const double SlowLogMilliseconds = 20;

    // Fewer writes than this say more about start-up than about the drive.
    private const int LeastWrites = 100;

    private static readonly Unanswered NoVolumes = new(
        "The server lists no volume for the files.",
        "Check its drives on its host."
    );

    public IEnumerable<Finding> OfPlaces(string subject, List<DatabaseFile> files)
    {
        var logOption = options.SqlLogPath is null ? "--sql-data-path" : "--sql-log-path";
        (FileRole Role, string Option, string? Folder)[] wanted =
        [
            (FileRole.Data, "--sql-data-path", options.SqlDataPath),
            (FileRole.Log, logOption, options.SqlLogPath ?? options.SqlDataPath),
            (FileRole.Archive, "--sql-archive-path", options.SqlArchivePath),
        ];
        foreach (var (role, option, folder) in wanted)
        {
            if (folder is null)
            {
                continue;
            }

            var found = files.FindAll(file => file.Role == role);
            if (found.Count == 0)
            {
                yield return Finding.Warning(
                    subject,
                    $"{option} is set, and the archive table has no file there yet.",
                    "Restart Saito, which adds the file and moves the table."
                );
            }
            else if (!found.Exists(file => IsInside(file.Path, folder)))
            {
                yield return Finding.Warning(
                    subject,
                    $"{option} is {folder}, but the {Readable.Word(role)} file is {found[0].Path}. "
                        + "The setting places only a new file.",
                    AdviceToMove(found[0])
                );
            }
        }
    }

    public IEnumerable<Finding> OfGrowth(string subject, List<DatabaseFile> files)
    {
        foreach (var file in files)
        {
            if (GrowthProblem(file) is { } problem)
            {
                var isCapped = file.GrowthBytes != 0 && file.MaxBytes is not null;
                var change = isCapped ? "MAXSIZE = UNLIMITED" : "FILEGROWTH = 256MB";
                yield return Finding.Warning(subject, $"{file.Path} {problem}.", $"Run: {ModifyFile(file, change)}");
            }
        }
    }

    public Finding OfLogDrive(string subject, List<FileVolume> volumes)
    {
        var files = FilesOn(volumes);
        var log = files.Find(placed => placed.File.Role == FileRole.Log);
        if (log is null)
        {
            return NotChecked(subject);
        }

        var elsewhere = files.FindAll(placed => placed.VolumeId != log.VolumeId);
        var isBesideArchive = files.Except(elsewhere).Any(placed => placed.File.Role == FileRole.Archive);
        if (isBesideArchive && elsewhere.Exists(placed => placed.File.Role == FileRole.Data))
        {
            return Finding.Warning(
                subject,
                $"{log.File.Path} is on the archive's volume, and every commit waits for the log.",
                AdviceToMove(log.File)
            );
        }

        if (log.Volume.Writes < LeastWrites)
        {
            return Finding.NotChecked(
                subject,
                "The log has had too few writes since SQL Server started.",
                "Run this again after a class."
            );
        }

        var took = $"A write to {log.File.Path} takes {Figures.Milliseconds(log.WriteMilliseconds)} ms";
        var quickest = elsewhere
            .Where(placed => placed.Volume.Writes >= LeastWrites)
            .MinBy(placed => placed.WriteMilliseconds);
        if (quickest is not null && DriveFindings.IsSlower(log.WriteMilliseconds, than: quickest.WriteMilliseconds))
        {
            return Finding.Warning(
                subject,
                $"The log is on the slower drive. {took}, "
                    + $"and one to {quickest.File.Path} {Figures.Milliseconds(quickest.WriteMilliseconds)} ms.",
                AdviceToMove(log.File)
            );
        }

        if (log.WriteMilliseconds > SlowLogMilliseconds)
        {
            return Finding.Warning(
                subject,
                $"{took}, and every commit waits for one. An SSD would help.",
                AdviceToMove(log.File)
            );
        }

        return Finding.Sound(subject, $"{took}.");
    }

    public IEnumerable<Finding> OfFreeSpace(string subject, List<FileVolume> volumes)
    {
        var files = FilesOn(volumes);
        if (files.Count == 0)
        {
            yield return NotChecked(subject);
        }

        foreach (var onOneVolume in files.GroupBy(placed => placed.VolumeId))
        {
            var first = onOneVolume.First();
            var bytesInsideFiles = onOneVolume
                .Where(placed => placed.File.Role != FileRole.Log)
                .Sum(placed => placed.File.UnusedBytes);
            yield return space.OfHot(
                subject,
                first.Volume.FreeBytes + bytesInsideFiles,
                $"on the volume of {first.File.Path} if nothing is removed",
                "Make room there, or lower --archive-after-days or --archive-table-days."
            );
        }
    }

    private static string? GrowthProblem(DatabaseFile file)
    {
        if (file.GrowthBytes == 0)
        {
            return "does not grow";
        }

        if (file.MaxBytes is { } maxBytes)
        {
            return $"stops growing at {Readable.Size(maxBytes)}";
        }

        if (file.GrowthBytes is not { } stepBytes)
        {
            return "grows by a percentage, so each step stalls writers for longer";
        }

        return stepBytes < LeastGrowthBytes
            ? $"grows {Readable.Size(stepBytes)} at a time, and each step stalls writers"
            : null;
    }

    /// <summary>The paths are the server's, which may run on another system than this one.</summary>
    private static bool IsInside(string path, string folder)
    {
        return Normalized(path).StartsWith(Normalized(folder), StringComparison.OrdinalIgnoreCase);

        static string Normalized(string text) => text.Replace('\\', '/').TrimEnd('/') + '/';
    }

    private Finding NotChecked(string subject)
    {
        var whyNot = facts.Files.WhyNot ?? NoVolumes;
        return Finding.NotChecked(subject, whyNot.Reason, whyNot.Advice);
    }

    private List<FileOnVolume> FilesOn(List<FileVolume> volumes)
    {
        var files = facts.Files.Value ?? [];
        return files
            .Join(volumes, file => file.Id, volume => volume.FileId, (file, volume) => new FileOnVolume(file, volume))
            .ToList();
    }

    private string ModifyFile(DatabaseFile file, string change) =>
        $"ALTER DATABASE {facts.Database} MODIFY FILE (NAME = {file.Name}, {change})";

    private string AdviceToMove(DatabaseFile file) =>
        $"To move it, stop Saito and run: {ModifyFile(file, "FILENAME = N'NEW PATH'")}. "
        + "Then take the database offline, move the file, and bring it online.";

    private sealed record FileOnVolume(DatabaseFile File, FileVolume Volume)
    {
        /// <summary>Where the server names no mount point, the size tells volumes apart.</summary>
        public (string Mount, long TotalBytes) VolumeId => (Volume.Mount, Volume.TotalBytes);

        public double WriteMilliseconds => (double)Volume.WriteWaitMilliseconds / Math.Max(1, Volume.Writes);
    }
}
