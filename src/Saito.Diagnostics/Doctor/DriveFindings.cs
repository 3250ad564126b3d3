using Saito.Pipeline;
using Saito.Storage;
using static Saito.Diagnostics.Figures;

namespace Saito.Diagnostics.Doctor;

/// <summary>Judges what was measured on this machine's drives.</summary>
public static class DriveFindings
{
    // The quickest drives, Optane among them, take about this long for the write alone.
    private const double QuickestHonestMilliseconds = 0.008;

    // A platter at 15,000 rpm comes half way round in 2 ms.
    private const double PlatterMilliseconds = 2;

    // At this, a device that waits for each acknowledgement gets in ten messages a second.
    private const double SlowSyncMilliseconds = 100;

    // Two drives of one kind differ by less.
    private const double SlowerFactor = 2;
    private const double SlowerMilliseconds = 0.2;

    public static IEnumerable<Finding> Of(IReadOnlyList<Drive> drives) =>
        [
            .. drives
                .Where(drive => drive.Failure is not null)
                .DistinctBy(drive => drive.Failure)
                .Select(drive =>
                    Finding.Fault(
                        $"{drive.Role} folder",
                        $"Cannot write in {drive.Folder}. {drive.Failure}",
                        "Run this as the user that runs Saito, give that user the folder, and check the drive."
                    )
                ),
            .. drives.GroupBy(drive => drive.Volume.Mount).SelectMany(OfVolume),
            .. drives
                .Where(drive => drive.Role != DriveRole.Archive)
                .Select(drive => Placement(drive, drives))
                .OfType<Finding>(),
        ];

    public static bool IsSlower(double milliseconds, double than) =>
        milliseconds > than * SlowerFactor && milliseconds > than + SlowerMilliseconds;

    private static IEnumerable<Finding> OfVolume(IGrouping<string, Drive> drives)
    {
        var (volume, subject) = (drives.First().Volume, $"Sync on {drives.Key}");
        if (volume.IsMemory)
        {
            yield return Finding.Fault(
                subject,
                $"This volume is memory ({volume.Format}), so a restart loses the {string.Join(", ", drives.Select(drive => Readable.Word(drive.Role)))}.",
                $"Move {string.Join(" and ", drives.Select(drive => drive.Role == DriveRole.Archive ? "--archive" : "--data").Distinct())} to a drive."
            );
            yield break;
        }

        if (drives.Select(drive => drive.Figures).FirstOrDefault(measured => measured is not null) is not { } figures)
        {
            yield return Finding.NotChecked(
                subject,
                "No scratch file could be written, or there was no room to spare for one.",
                "Mend that, and run this again."
            );
            yield break;
        }

        var took =
            $"A write and its sync take {Milliseconds(figures.Sync.Median)} ms (p99 {Milliseconds(figures.Sync.P99)} ms)";
        var seek = figures
            .Patterns.Find(measured => measured.Pattern is { IsRandom: true, ReadPercent: 100, QueueDepth: 1 })
            ?.Latency.Median;
        const string CacheAdvice =
            "Unless a battery or capacitors protect that cache, a power cut loses acknowledged readings. "
            + "Turn off write-back caching in the drive, controller or hypervisor, and mount without nobarrier or sync=disabled.";
        yield return figures.Sync.Median < QuickestHonestMilliseconds
            ? Finding.Warning(subject, $"{took}, which is too fast for a drive: a cache is answering.", CacheAdvice)
        : seek >= PlatterMilliseconds && figures.Sync.Median < PlatterMilliseconds / 2
            ? Finding.Warning(
                subject,
                $"{took}, which is too fast for a disk that takes {Milliseconds(seek.Value)} ms to read: a cache is answering.",
                CacheAdvice
            )
        : figures.Sync.P99 > SlowSyncMilliseconds && drives.Any(drive => drive.Role == DriveRole.Journal)
            ? Finding.Warning(
                subject,
                $"{took}, and every acknowledgement waits for one.",
                "Move --data to an SSD, or move other work off this drive."
            )
        : Finding.Sound(subject, $"{took}.");
        if (!figures.IsUncached)
        {
            yield return Finding.NotChecked(
                $"Reads and writes on {drives.Key}",
                "This system or file system cannot go past the page cache, so those figures are the cache's.",
                "Go by the sync alone."
            );
        }
    }

    /// <summary>The journal and the database's log are synced all day, so they belong on the drive that syncs soonest.</summary>
    private static Finding? Placement(Drive drive, IEnumerable<Drive> all)
    {
        var quickest = all.Where(other =>
                other.Volume.Mount != drive.Volume.Mount && !other.Volume.IsMemory && other.Figures is not null
            )
            .MinBy(other => other.Figures!.Sync.Median);
        if (drive.Figures is null || drive.Volume.IsMemory || quickest is null)
        {
            return null;
        }

        var (own, best, subject) = (
            drive.Figures.Sync.Median,
            quickest.Figures!.Sync.Median,
            drive.Role == DriveRole.Journal ? "Journal's place" : "Database log's place"
        );
        var times =
            $"{Milliseconds(own)} ms for a sync on {drive.Volume.Mount}, and {Milliseconds(best)} ms on {quickest.Volume.Mount}";
        return IsSlower(own, best)
            ? Finding.Warning(
                subject,
                $"It is on the slower drive: {times}.",
                $"Stop Saito, move the whole data folder to {quickest.Volume.Mount}, and point --data there. The archive can take the slow drive."
            )
            : Finding.Sound(subject, $"No drive in use is much quicker: {times}.");
    }
}
