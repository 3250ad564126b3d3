using Saito.Diagnostics.Databases;
using Saito.Pipeline;
using Saito.Storage;

namespace Saito.Diagnostics.Doctor;

/// <summary>Judges what SQL Server says of Saito's database.</summary>
public sealed class SqlServerFindings(SqlServerFacts facts, StoreOptions options, SpaceFindings space)
{
    private const long LeastGrowthBytes = 64 << 20;
    private const int LogBackupHours = 24;

    // Fewer writes than this say more about start-up than about the drive.
    private const int LeastWrites = 100;
    private const double SlowLogMilliseconds = 20;

    private static readonly Unanswered NoRows = new(
        "The server lists no volume for the files.",
        "Check its drives on its host."
    );

    private string Alter => $"ALTER DATABASE {facts.Database}";

    public IEnumerable<Finding> All() =>
        [
            facts.IsVerified
                ? Finding.Sound("SQL Server's connection", "It is encrypted, and the server's certificate is checked.")
                : Finding.Warning(
                    "SQL Server's connection",
                    "It is not encrypted, or the server's certificate is not checked, so another machine could pose as the server.",
                    "Take TrustServerCertificate and Encrypt=False out of the connection string. For a self-signed certificate, add ServerCertificate=FILE with a copy of it."
                ),
            .. Check("SQL Server's edition", facts.Limit, "It sets no limit on the database's size.", Limit),
            .. Check("SQL Server's file places", facts.Files, "Each file is where the settings say.", Places),
            .. Check(
                "SQL Server's file growth",
                facts.Files,
                "Each file grows in fixed steps, with no limit of its own.",
                Growth
            ),
            .. Check(
                "SQL Server's log drive",
                facts.Volumes,
                "The log's writes are no slower than those of the other files.",
                LogDrive
            ),
            .. Check("SQL Server's space", facts.Volumes, "", Room),
            .. Check("SQL Server's recovery", facts.Settings, "The log cannot grow without end.", Recovery),
            .. Check(
                "SQL Server's options",
                facts.Settings,
                "Commits are durable, pages have checksums, and the database neither closes nor shrinks by itself.",
                Options
            ),
        ];

    /// <summary>A check is sound only if it had its answer and found nothing.</summary>
    private static IEnumerable<Finding> Check<T>(
        string subject,
        Answer<T> answer,
        string ifSound,
        Func<string, T, IEnumerable<Finding>> judge
    )
        where T : class =>
        answer.Value is { } value
            ? judge(subject, value).DefaultIfEmpty(Finding.Sound(subject, ifSound))
            : [NoAnswer(subject, answer.WhyNot!)];

    private static Finding NoAnswer(string subject, Unanswered whyNot) =>
        Finding.NotChecked(subject, whyNot.Reason, whyNot.Advice);

    private IEnumerable<Finding> Limit(string subject, List<Space> limits) =>
        limits.Select(limit =>
            space.OfHot(
                subject,
                limit.FreeBytes,
                $"under the limit of {Readable.Size(limit.TotalBytes)} if archiving stops",
                "Lower --archive-after-days or --archive-table-mb, or move to an edition or tier with more room."
            )
        );

    private IEnumerable<Finding> Places(string subject, List<DatabaseFile> files)
    {
        (FileRole Role, string Option, string? Folder)[] wanted =
        [
            (FileRole.Data, "--sql-data-path", options.SqlDataPath),
            (
                FileRole.Log,
                options.SqlLogPath is null ? "--sql-data-path" : "--sql-log-path",
                options.SqlLogPath ?? options.SqlDataPath
            ),
            (FileRole.Archive, "--sql-archive-path", options.SqlArchivePath),
        ];
        foreach (var (role, option, folder) in wanted.Where(place => place.Folder is not null))
        {
            var placed = files.FindAll(file => file.Role == role);
            if (placed is [])
            {
                yield return Finding.Warning(
                    subject,
                    $"{option} is set, and the archive table has no file there yet.",
                    "Restart Saito, which adds the file and moves the table."
                );
            }
            else if (
                !placed.Exists(file =>
                    AsFolder(file.Path).StartsWith(AsFolder(folder!), StringComparison.OrdinalIgnoreCase)
                )
            )
            {
                yield return Finding.Warning(
                    subject,
                    $"{option} is {folder}, but the {Readable.Word(role)} file is {placed[0].Path}. The setting places only a new file.",
                    Move(placed[0])
                );
            }
        }

        static string AsFolder(string path) => path.Replace('\\', '/').TrimEnd('/') + '/';
    }

    private IEnumerable<Finding> Growth(string subject, List<DatabaseFile> files) =>
        from file in files
        let problem = file.GrowthBytes == 0 ? "does not grow"
        : file.MaxBytes is { } most ? $"stops growing at {Readable.Size(most)}"
        : file.GrowthBytes is null ? "grows by a percentage, so each step stalls writers for longer"
        : file.GrowthBytes < LeastGrowthBytes
            ? $"grows {Readable.Size(file.GrowthBytes.Value)} at a time, and each step stalls writers"
        : null
        let mend = file is { GrowthBytes: not 0, MaxBytes: not null } ? "MAXSIZE = UNLIMITED" : "FILEGROWTH = 256MB"
        where problem is not null
        select Finding.Warning(
            subject,
            $"{file.Path} {problem}.",
            $"Run: {Alter} MODIFY FILE (NAME = {file.Name}, {mend})"
        );

    private IEnumerable<Finding> LogDrive(string subject, List<FileVolume> volumes)
    {
        var placed = Placed(volumes);
        if (placed.Find(one => one.File.Role == FileRole.Log) is not ({ } log, { } under))
        {
            yield return NoAnswer(subject, facts.Files.WhyNot ?? NoRows);
            yield break;
        }

        var elsewhere = placed.FindAll(one => VolumeOf(one.Volume) != VolumeOf(under));
        var quickest = elsewhere
            .Where(one => one.Volume.Writes >= LeastWrites)
            .OrderBy(one => Wait(one.Volume))
            .FirstOrDefault();
        var waits = $"A write to {log.Path} takes {Figures.Milliseconds(Wait(under))} ms";
        if (
            placed.Except(elsewhere).Any(one => one.File.Role == FileRole.Archive)
            && elsewhere.Exists(one => one.File.Role == FileRole.Data)
        )
        {
            yield return Finding.Warning(
                subject,
                $"{log.Path} is on the archive's volume, and every commit waits for the log.",
                Move(log)
            );
        }
        else if (under.Writes < LeastWrites)
        {
            yield return Finding.NotChecked(
                subject,
                "The log has had too few writes since SQL Server started.",
                "Run this again after a class."
            );
        }
        else if (quickest.File is not null && DriveFindings.IsSlower(Wait(under), Wait(quickest.Volume)))
        {
            yield return Finding.Warning(
                subject,
                $"The log is on the slower drive. {waits}, and one to {quickest.File.Path} {Figures.Milliseconds(Wait(quickest.Volume))} ms.",
                Move(log)
            );
        }
        else
        {
            yield return Wait(under) > SlowLogMilliseconds
                ? Finding.Warning(subject, $"{waits}, and every commit waits for one. An SSD would help.", Move(log))
                : Finding.Sound(subject, $"{waits}.");
        }

        static double Wait(FileVolume volume) => (double)volume.WriteWaitMilliseconds / Math.Max(1, volume.Writes);
    }

    private IEnumerable<Finding> Room(string subject, List<FileVolume> volumes) =>
        Placed(volumes)
            .GroupBy(one => VolumeOf(one.Volume))
            .Select(shared =>
                space.OfHot(
                    subject,
                    shared.First().Volume.FreeBytes
                        + shared.Where(one => one.File.Role != FileRole.Log).Sum(one => one.File.UnusedBytes),
                    $"on the volume of {shared.First().File.Path} if nothing is removed",
                    "Make room there, or lower --archive-after-days or --archive-table-days."
                )
            )
            .DefaultIfEmpty(NoAnswer(subject, facts.Files.WhyNot ?? NoRows));

    private IEnumerable<Finding> Recovery(string subject, DatabaseSettings settings) =>
        !settings.NeedsLogBackups
            ? []
            : Check(
                subject,
                facts.HoursSinceLogBackup,
                "Recovery is full, and the log was backed up in the last day.",
                (_, hours) =>
                    hours is [<= LogBackupHours]
                        ? []
                        :
                        [
                            Finding.Warning(
                                subject,
                                $"Recovery is full, and the log {(hours is [var age] ? $"was last backed up {age} hours ago" : "has never been backed up")}, so it grows until its volume is full.",
                                $"Back the log up every hour, or run: {Alter} SET RECOVERY SIMPLE"
                            ),
                        ]
            );

    private IEnumerable<Finding> Options(string subject, DatabaseSettings settings) =>
        from option in new (bool IsWrong, Verdict Verdict, string Found, string Mend)[]
        {
            (
                settings.ForcesDelayedDurability,
                Verdict.Fault,
                "Delayed durability is forced, so a crash loses readings that the journal has already let go of.",
                "DELAYED_DURABILITY = DISABLED"
            ),
            (settings.IsReadOnly, Verdict.Fault, "The database is read-only.", "READ_WRITE"),
            (
                !settings.HasChecksums,
                Verdict.Warning,
                "Pages have no checksums, so damage goes unnoticed.",
                "PAGE_VERIFY CHECKSUM"
            ),
            (
                settings.ClosesWhenIdle,
                Verdict.Warning,
                "The database closes when idle, and the next query waits for it to open.",
                "AUTO_CLOSE OFF"
            ),
            (
                settings.ShrinksByItself,
                Verdict.Warning,
                "The files shrink after each archive job, only to grow again during class.",
                "AUTO_SHRINK OFF"
            ),
        }
        where option.IsWrong
        select new Finding(option.Verdict, subject, option.Found, $"Run: {Alter} SET {option.Mend}");

    private List<(DatabaseFile File, FileVolume Volume)> Placed(List<FileVolume> volumes) =>
        [
            .. (facts.Files.Value ?? []).Join(
                volumes,
                file => file.Id,
                volume => volume.FileId,
                (file, volume) => (file, volume)
            ),
        ];

    // Where the server names no mount point, the size tells volumes apart.
    private static (string Mount, long TotalBytes) VolumeOf(FileVolume volume) => (volume.Mount, volume.TotalBytes);

    private string Move(DatabaseFile file) =>
        $"To move it, stop Saito and run: {Alter} MODIFY FILE (NAME = {file.Name}, FILENAME = N'NEW PATH'). Then take the database offline, move the file, and bring it online.";
}
