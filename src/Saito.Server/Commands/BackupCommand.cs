using System.CommandLine;
using Saito.Pipeline;
using Saito.Pipeline.Archiving;
using Saito.Pipeline.Backup;
using Saito.Server.Configuration;

namespace Saito.Server.Commands;

internal static class BackupCommand
{
    public static Command Create()
    {
        var file = new Argument<string>("file")
        {
            Description = "The ZIP file to write. Given a folder, Saito names it by the time.",
        };
        var archive = SettingOptions.Of<string>(
            "--archive",
            "DIR",
            "The archive. Default: the one that the server last used."
        );
        var command = new Command("backup", "Copy the school into one file, whether or not its server is running.")
        {
            file,
            SettingOptions.Data,
            SettingOptions.Config,
            archive,
        };
        command.SetAction(
            async (parsed, cancel) =>
            {
                var settings = Settings.From(SettingOptions.Read(parsed, archive));

                // It also shows that this is a data folder, and not a mount point without its disk.
                var last = ServerAddress.Load(settings.Data);
                var folder = settings.Archive is null ? last.Archive : settings.ArchiveFolder();
                var path = Path.GetFullPath(parsed.GetRequiredValue(file));
                path =
                    Directory.Exists(path) || Path.EndsInDirectorySeparator(path)
                        ? Path.Combine(
                            path,
                            FormattableString.Invariant($"saito-{DateTime.UtcNow:yyyyMMdd-HHmmss}.zip")
                        )
                        : path;

                var writer = new BackupWriter(
                    Path.TrimEndingDirectorySeparator(settings.Data),
                    new ArchiveFolder(folder),
                    Console.Error.WriteLine,
                    cancel
                );
                var backup = await Blocking.Run(() => writer.Write(path));
                Console.WriteLine(
                    $"Wrote and checked {path}: {backup.Files.Count} files in {Readable.Size(new FileInfo(path).Length)}."
                );
                if (!backup.HasDatabase)
                {
                    Console.WriteLine(
                        "The database is on SQL Server, and is not in this file. Keep the file with a backup that SQL Server made just before it."
                    );
                }

                writer.Faults.ForEach(fault =>
                    Console.Error.WriteLine(
                        $"The backup has this fault of the archive too, so keep your earlier ones: {fault}"
                    )
                );
                return writer.Faults.Count == 0 ? 0 : 1;
            }
        );
        return command;
    }
}
