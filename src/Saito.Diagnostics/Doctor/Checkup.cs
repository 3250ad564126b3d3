using Saito.Classroom.Mail;
using Saito.Diagnostics.Databases;
using Saito.Diagnostics.Drives;
using Saito.Pipeline;
using Saito.Pipeline.Archiving;
using Saito.Storage;

namespace Saito.Diagnostics.Doctor;

public sealed record CheckupReport(List<Drive> Drives, List<Finding> Findings)
{
    public bool IsSound => !Findings.Exists(finding => finding.Verdict == Verdict.Fault);
}

/// <summary>Measures and asks, and leaves the judging to the classes of findings. It starts none of the server's services. Its calls block.</summary>
public sealed class Checkup(Installation installation, TimeSpan perDrive, CancellationToken cancel)
{
    public CheckupReport Run(Action<double> progress)
    {
        var (store, journal, archive, mail, escalation, certificate) = installation;
        var (database, reached) = Inspect(store);
        List<(DriveRole, string)> folders = [(DriveRole.Journal, journal.Folder), (DriveRole.Archive, archive.Folder)];
        if (string.IsNullOrEmpty(store.SqlServer))
        {
            folders.Insert(1, (DriveRole.Database, store.DataFolder));
        }

        var drives = Measure(folders, journal.ReserveBytes, progress);
        var space = new SpaceFindings(database?.Parts ?? [], archive);
        return new CheckupReport(
            drives,
            [
                .. DriveFindings.Of(drives),
                .. space.OfDrives(drives, journal),
                .. OfArchive(archive, database),
                reached,
                .. database?.SqlServer is { } facts ? new SqlServerFindings(facts, store, space).All() : [],
                .. certificate,
                MailFindings.Of(
                    mail,
                    escalation,
                    string.IsNullOrEmpty(mail.Host) ? null : Outbox.ProblemOfServer(mail, cancel)
                ),
            ]
        );
    }

    private static (Inspection? Database, Finding Reached) Inspect(StoreOptions store)
    {
        try
        {
            var database = Inspection.Of(store);
            var name = database.SqlServer is { } server
                ? $"{server.Database} on {server.Product}"
                : $"The embedded database in {store.DataFolder}";
            return (
                database,
                database.Exists
                    ? Finding.Sound("Database", $"{name} can be read.")
                    : Finding.Warning(
                        "Database",
                        $"{name} does not exist.",
                        "The first start of saito serve makes it. If Saito has run before, give this command the same settings."
                    )
            );
        }
        catch (StoreException error)
        {
            return (
                null,
                Finding.Fault(
                    "Database",
                    error.Message,
                    "Mend that, and run this again for the checks that need the database."
                )
            );
        }
    }

    private static Finding[] OfArchive(ArchiveOptions archive, Inspection? database) =>
        database?.Parts.Count > 0 && !new ArchiveFolder(archive.Folder).IsPresent
            ?
            [
                Finding.Fault(
                    "Archive folder",
                    $"Readings have been archived, and {archive.Folder} is not an archive.",
                    "Mount its disk, or point --archive to where it is now."
                ),
            ]
            : [];

    /// <summary>Times each volume once, and tries a write in each folder.</summary>
    private List<Drive> Measure(
        List<(DriveRole Role, string Folder)> folders,
        long reserveBytes,
        Action<double> progress
    )
    {
        var drives = folders.ConvertAll(place => new Drive(place.Role, place.Folder, Volume.Of(place.Folder), null));
        var (volumes, measured) = (
            drives.DistinctBy(drive => drive.Volume.Mount).Count(),
            new Dictionary<string, DriveFigures>()
        );
        return drives.ConvertAll(drive =>
        {
            try
            {
                var folder = Volume.NearestExisting(drive.Folder);
                DriveProbe.EnsureWritable(folder);

                // A server that is running must not find its journal full because of this.
                var fileBytes = Math.Min(
                    DriveProbe.FullFileBytes,
                    (drive.Volume.FreeBytes - (drives[0].Volume.Mount == drive.Volume.Mount ? reserveBytes : 0)) / 2
                );
                if (fileBytes >= DriveProbe.LeastFileBytes && !measured.ContainsKey(drive.Volume.Mount))
                {
                    measured[drive.Volume.Mount] = DriveProbe.Measure(
                        folder,
                        fileBytes,
                        DriveProbe.Patterns,
                        perDrive / (DriveProbe.Patterns.Count + 1),
                        done => progress((measured.Count + done) / volumes),
                        cancel
                    );
                }

                return drive with
                {
                    Figures = measured.GetValueOrDefault(drive.Volume.Mount),
                };
            }
            catch (Exception error) when (Disk.IsFailure(error))
            {
                return drive with { Failure = error.Message };
            }
        });
    }
}
