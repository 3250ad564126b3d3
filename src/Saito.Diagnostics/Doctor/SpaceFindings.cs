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

    /// <summary>The journal's and the embedded database's volumes only fill while something else is stuck. The archive's fills for good.</summary>
    public IEnumerable<Finding> OfDrives(IReadOnlyList<Drive> drives, JournalOptions journal)
    {
        var isEmbedded = drives.Any(drive => drive.Role == DriveRole.Database);
        foreach (var roles in drives.GroupBy(drive => drive.Volume.Mount))
        {
            var (volume, subject) = (roles.First().Volume, $"Space on {roles.Key}");
            var free = volume.FreeBytes - (Has(DriveRole.Journal) ? journal.ReserveBytes : 0);
            if (free <= 0)
            {
                yield return Finding.Fault(
                    subject,
                    $"Only {Readable.Size(volume.FreeBytes)} is free"
                        + (
                            Has(DriveRole.Journal)
                                ? $", and the journal does not grow into the last {Readable.Size(journal.ReserveBytes)}."
                                : "."
                        ),
                    "Make room now."
                );
                continue;
            }

            if (Has(DriveRole.Database) || Has(DriveRole.Journal))
            {
                yield return OfHot(
                    subject,
                    free,
                    Has(DriveRole.Database) ? "if archiving stops" : "if the database is unavailable",
                    "Make room, or move --data to a larger drive."
                );
            }

            if (Has(DriveRole.Archive))
            {
                yield return OfArchive(subject, free, isEmbedded ? archive.TableBytes ?? (volume.TotalBytes / 4) : 0);
            }

            bool Has(DriveRole role) => roles.Any(drive => drive.Role == role);
        }
    }

    public Finding OfHot(string subject, long freeBytes, string condition, string advice) =>
        Judge(subject, freeBytes, freeBytes / _day.TableBytes, condition, HotWarningDays, advice);

    /// <summary>The text grows for good, and the archive table beside it until it reaches its retention or its size.</summary>
    private Finding OfArchive(string subject, long freeBytes, long tableLimitBytes)
    {
        var held = parts.Where(part => part.TableState != TableState.Out).Sum(part => part.TableBytes);
        var tableStillTakes = Math.Max(
            0,
            Math.Min(tableLimitBytes, archive.TableRetention.TotalDays * _day.TableBytes) - held
        );
        var days = Math.Max(
            freeBytes / (_day.TextBytes + _day.TableBytes),
            (freeBytes - tableStillTakes) / _day.TextBytes
        );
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
        var found =
            $"{Readable.Size(freeBytes)} is left: {(days < 1 ? "less than a day" : days < 2 ? "1 day" : $"{Figures.Count(Math.Floor(days))} days")} of classes {condition}, "
            + (
                _day.IsMeasured
                    ? "going by the busiest recent day."
                    : "at a typical school's 36 million readings a day."
            );

        // A guess at the school's size is no ground for failing.
        return days >= warningDays
            ? Finding.Sound(subject, found)
            : new(days < 1 && _day.IsMeasured ? Verdict.Fault : Verdict.Warning, subject, found, advice);
    }
}
