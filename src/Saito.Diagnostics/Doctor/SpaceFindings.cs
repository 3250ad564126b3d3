using Saito.Diagnostics.Drives;
using Saito.Pipeline;
using Saito.Pipeline.Archiving;
using Saito.Pipeline.Journal;
using Saito.Storage;
using Saito.Storage.Archive;

namespace Saito.Diagnostics.Doctor;

/// <summary>Judges free space by the days of classes that it has room for.</summary>
public sealed class SpaceFindings(List<Part> parts, ArchiveOptions archive)
{
    // Time to notice that archiving has stopped, and time to buy a disk.
    private const int HotWarningDays = 3;
    private const int ArchiveWarningDays = 60;

    private readonly Growth _day = Growth.Of(parts);

    /// <summary>
    /// The journal's and the embedded database's volumes fill only while something else is stuck. The archive's keeps
    /// filling.
    /// </summary>
    public IEnumerable<Finding> OfDrives(IReadOnlyList<Drive> drives, JournalOptions journal)
    {
        var isEmbedded = drives.Any(drive => drive.Role == DriveRole.Database);
        foreach (var onOneVolume in drives.GroupBy(drive => drive.Volume.Mount))
        {
            var volume = onOneVolume.First().Volume;
            var roles = onOneVolume.Select(drive => drive.Role).ToHashSet();
            var subject = $"Space on {volume.Mount}";
            var reservedBytes = roles.Contains(DriveRole.Journal) ? journal.ReserveBytes : 0;
            var freeBytes = volume.FreeBytes - reservedBytes;
            if (freeBytes <= 0)
            {
                yield return NoRoom(subject, volume, reservedBytes);
                continue;
            }

            if (roles.Contains(DriveRole.Database) || roles.Contains(DriveRole.Journal))
            {
                var condition = roles.Contains(DriveRole.Database)
                    ? "if archiving stops"
                    : "if the database is unavailable";
                yield return OfHot(subject, freeBytes, condition, "Make room, or move --data to a larger drive.");
            }

            if (roles.Contains(DriveRole.Archive))
            {
                // With SQL Server, the archive table is on that server and takes no room here.
                var tableLimitBytes = archive.TableBytes ?? (volume.TotalBytes / 4);
                yield return OfArchive(subject, freeBytes, isEmbedded ? tableLimitBytes : 0);
            }
        }
    }

    /// <summary>Judges a place that holds the journal or the hot table.</summary>
    public Finding OfHot(string subject, long freeBytes, string condition, string advice) =>
        Judge(subject, freeBytes, freeBytes / _day.TableBytes, condition, HotWarningDays, advice);

    private static Finding NoRoom(string subject, Volume volume, long reservedBytes)
    {
        var found = $"Only {Readable.Size(volume.FreeBytes)} is free";
        if (reservedBytes > 0)
        {
            found += $", and the journal does not grow into the last {Readable.Size(reservedBytes)}";
        }

        return Finding.Fault(subject, $"{found}.", "Make room now.");
    }

    /// <summary>
    /// The text never stops growing. The archive table beside it stops at its retention or its size limit.
    /// </summary>
    private Finding OfArchive(string subject, long freeBytes, long tableLimitBytes)
    {
        var tableBytesNow = parts.Where(part => part.TableState != TableState.Out).Sum(part => part.TableBytes);
        var tableBytesAtMost = Math.Min(tableLimitBytes, archive.TableRetention.TotalDays * _day.TableBytes);
        var tableBytesToCome = Math.Max(0, tableBytesAtMost - tableBytesNow);
        var daysIfBothGrow = freeBytes / (_day.TextBytes + _day.TableBytes);
        var daysIfTableStops = (freeBytes - tableBytesToCome) / _day.TextBytes;
        var days = Math.Max(daysIfBothGrow, daysIfTableStops);
        return Judge(
            subject,
            freeBytes,
            days,
            "in the archive",
            ArchiveWarningDays,
            "Make room, move --archive to a larger drive, or lower --archive-table-days."
        );
    }

    private Finding Judge(string subject, long freeBytes, double days, string condition, int warningDays, string advice)
    {
        var basis = _day.IsMeasured
            ? "going by the busiest recent day"
            : "at a typical school's 36 million readings a day";
        var found = $"{Readable.Size(freeBytes)} is left: {DaysText(days)} of classes {condition}, {basis}.";
        if (days >= warningDays)
        {
            return Finding.Sound(subject, found);
        }

        // A guess at the school's size is no reason to fail.
        var isFault = days < 1 && _day.IsMeasured;
        return isFault ? Finding.Fault(subject, found, advice) : Finding.Warning(subject, found, advice);
    }

    private static string DaysText(double days) =>
        days switch
        {
            < 1 => "less than a day",
            < 2 => "1 day",
            _ => $"{Figures.Count(Math.Floor(days))} days",
        };
}
