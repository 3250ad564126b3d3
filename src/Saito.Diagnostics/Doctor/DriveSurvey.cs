using Saito.Diagnostics.Drives;
using Saito.Pipeline;

namespace Saito.Diagnostics.Doctor;

/// <summary>Tries a write in each of the installation's folders, and times each of their volumes once.</summary>
internal sealed class DriveSurvey(
    Installation installation,
    TimeSpan timePerVolume,
    Action<double> progress,
    CancellationToken cancel
)
{
    private readonly List<Drive> _drives = [.. DrivesOf(installation)];
    private readonly Dictionary<string, DriveFigures> _figuresByMount = [];

    public List<Drive> Run() => _drives.ConvertAll(Measure);

    private static IEnumerable<Drive> DrivesOf(Installation installation)
    {
        yield return NotYetMeasured(DriveRole.Journal, installation.Journal.Folder);
        if (string.IsNullOrEmpty(installation.Store.SqlServer))
        {
            yield return NotYetMeasured(DriveRole.Database, installation.Store.DataFolder);
        }

        yield return NotYetMeasured(DriveRole.Archive, installation.Archive.Folder);
    }

    private static Drive NotYetMeasured(DriveRole role, string folder) => new(role, folder, Volume.Of(folder), null);

    private Drive Measure(Drive drive)
    {
        try
        {
            var folder = Volume.NearestExisting(drive.Folder);
            DriveProbe.EnsureWritable(folder);

            var mount = drive.Volume.Mount;
            var fileBytes = ScratchFileBytes(drive.Volume);
            if (fileBytes >= DriveProbe.LeastFileBytes && !_figuresByMount.ContainsKey(mount))
            {
                _figuresByMount[mount] = TimeVolume(folder, fileBytes);
            }

            return drive with
            {
                Figures = _figuresByMount.GetValueOrDefault(mount),
            };
        }
        catch (Exception error) when (Disk.IsFailure(error))
        {
            return drive with { Failure = error.Message };
        }
    }

    /// <summary>
    /// Takes at most half of the spare room, so that a running server does not find its journal full.
    /// </summary>
    private long ScratchFileBytes(Volume volume)
    {
        var journalMount = _drives.First(drive => drive.Role == DriveRole.Journal).Volume.Mount;
        var reservedBytes = volume.Mount == journalMount ? installation.Journal.ReserveBytes : 0;
        return Math.Min(DriveProbe.FullFileBytes, (volume.FreeBytes - reservedBytes) / 2);
    }

    private DriveFigures TimeVolume(string folder, long fileBytes)
    {
        var volumes = _drives.DistinctBy(drive => drive.Volume.Mount).Count();

        // The syncs are timed for as long as each pattern.
        var timeForEach = timePerVolume / (DriveProbe.Patterns.Count + 1);
        return DriveProbe.Measure(
            folder,
            fileBytes,
            DriveProbe.Patterns,
            timeForEach,
            fraction => progress((_figuresByMount.Count + fraction) / volumes),
            cancel
        );
    }
}
