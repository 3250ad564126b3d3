using Saito.Diagnostics.Drives;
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

    // At this time for a sync, a device that waits for each acknowledgement gets in ten messages a second.
    private const double SlowSyncMilliseconds = 100;

    // Two drives of one kind differ by less than this.
    private const double SlowerFactor = 2;
    private const double SlowerMilliseconds = 0.2;

    private const string CacheAdvice =
        "Unless a battery or capacitors protect that cache, a power cut loses acknowledged readings. "
        + "Turn off write-back caching in the drive, controller or hypervisor, "
        + "and mount without nobarrier or sync=disabled.";

    public static IEnumerable<Finding> Of(IReadOnlyList<Drive> drives)
    {
        var failed = drives.Where(drive => drive.Failure is not null).DistinctBy(drive => drive.Failure);
        var findings = failed.Select(CannotWrite).ToList();
        foreach (var onOneVolume in drives.GroupBy(drive => drive.Volume.Mount))
        {
            findings.AddRange(OfVolume([.. onOneVolume]));
        }

        foreach (var drive in drives.Where(drive => drive.Role != DriveRole.Archive))
        {
            if (JudgePlacement(drive, drives) is { } finding)
            {
                findings.Add(finding);
            }
        }

        return findings;
    }

    public static bool IsSlower(double milliseconds, double than) =>
        milliseconds > than * SlowerFactor && milliseconds > than + SlowerMilliseconds;

    private static Finding CannotWrite(Drive drive) =>
        Finding.Fault(
            $"{drive.Role} folder",
            $"Cannot write in {drive.Folder}. {drive.Failure}",
            "Run this as the user that runs Saito, give that user the folder, and check the drive."
        );

    private static IEnumerable<Finding> OfVolume(List<Drive> drives)
    {
        var volume = drives[0].Volume;
        var subject = $"Sync on {volume.Mount}";
        if (volume.IsMemory)
        {
            yield return IsInMemory(subject, drives);
            yield break;
        }

        var figures = drives.Find(drive => drive.Figures is not null)?.Figures;
        if (figures is null)
        {
            yield return Finding.NotChecked(
                subject,
                "No scratch file could be written, or there was no room to spare for one.",
                "Fix that, and run this again."
            );
            yield break;
        }

        yield return JudgeSync(subject, figures, holdsJournal: drives.Exists(drive => drive.Role == DriveRole.Journal));
        if (!figures.IsUncached)
        {
            yield return Finding.NotChecked(
                $"Reads and writes on {volume.Mount}",
                "This system or file system cannot go past the page cache, so those figures are the cache's.",
                "Go by the sync alone."
            );
        }
    }

    private static Finding IsInMemory(string subject, List<Drive> drives)
    {
        var roles = string.Join(", ", drives.Select(drive => Readable.Word(drive.Role)));
        var options = drives.Select(drive => drive.Role == DriveRole.Archive ? "--archive" : "--data").Distinct();
        return Finding.Fault(
            subject,
            $"This volume is memory ({drives[0].Volume.Format}), so a restart loses the {roles}.",
            $"Move {string.Join(" and ", options)} to a drive."
        );
    }

    private static Finding JudgeSync(string subject, DriveFigures figures, bool holdsJournal)
    {
        var sync = figures.Sync;
        var took = $"A write and its sync take {Milliseconds(sync.Median)} ms (p99 {Milliseconds(sync.P99)} ms)";
        if (sync.Median < QuickestHonestMilliseconds)
        {
            return Finding.Warning(
                subject,
                $"{took}, which is too fast for a drive: a cache is answering.",
                CacheAdvice
            );
        }

        var randomReads = figures.Patterns.Find(timed =>
            timed.Pattern is { IsRandom: true, ReadPercent: 100, QueueDepth: 1 }
        );
        var seekMilliseconds = randomReads?.Latency.Median ?? 0;
        var isHardDisk = seekMilliseconds >= PlatterMilliseconds;
        if (isHardDisk && sync.Median < PlatterMilliseconds / 2)
        {
            return Finding.Warning(
                subject,
                $"{took}, which is too fast for a disk that takes {Milliseconds(seekMilliseconds)} ms to read: "
                    + "a cache is answering.",
                CacheAdvice
            );
        }

        if (holdsJournal && sync.P99 > SlowSyncMilliseconds)
        {
            return Finding.Warning(
                subject,
                $"{took}, and every acknowledgement waits for one.",
                "Move --data to an SSD, or move other work off this drive."
            );
        }

        return Finding.Sound(subject, $"{took}.");
    }

    /// <summary>
    /// The journal and the database's log are synced all day, so they belong on the drive that syncs fastest.
    /// </summary>
    private static Finding? JudgePlacement(Drive drive, IEnumerable<Drive> all)
    {
        var quickest = all.Where(other => other.Volume.Mount != drive.Volume.Mount && IsMeasuredDrive(other))
            .MinBy(other => other.Figures!.Sync.Median);
        if (!IsMeasuredDrive(drive) || quickest is null)
        {
            return null;
        }

        var ownTime = drive.Figures!.Sync.Median;
        var bestTime = quickest.Figures!.Sync.Median;
        var subject = drive.Role == DriveRole.Journal ? "Journal's place" : "Database log's place";
        var times =
            $"{Milliseconds(ownTime)} ms for a sync on {drive.Volume.Mount}, "
            + $"and {Milliseconds(bestTime)} ms on {quickest.Volume.Mount}";
        if (!IsSlower(ownTime, than: bestTime))
        {
            return Finding.Sound(subject, $"No drive in use is much quicker: {times}.");
        }

        return Finding.Warning(
            subject,
            $"It is on the slower drive: {times}.",
            $"Stop Saito, move the whole data folder to {quickest.Volume.Mount}, and point --data there. "
                + "The archive can take the slow drive."
        );
    }

    private static bool IsMeasuredDrive(Drive drive) => drive.Figures is not null && !drive.Volume.IsMemory;
}
