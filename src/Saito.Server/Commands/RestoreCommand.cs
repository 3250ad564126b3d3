using System.CommandLine;
using Saito.Pipeline;
using Saito.Pipeline.Archiving;
using Saito.Pipeline.Backup;
using Saito.Server.Configuration;

namespace Saito.Server.Commands;

internal static class RestoreCommand
{
    public static Command Create()
    {
        var file = new Argument<string>("file") { Description = "What saito backup wrote." };
        var archive = SettingOptions.Of<string>(
            "--archive",
            "DIR",
            "Where the archive goes. Default: archive in the data folder."
        );
        var keep = new Option<bool>("--keep-archive")
        {
            Description = "The school's archive has survived there. Use it in place of the backup's.",
        };
        var check = new Option<bool>("--check") { Description = "Only check that the backup is whole." };
        var command = new Command("restore", "Bring a school back from a backup, into empty folders.")
        {
            file,
            SettingOptions.Data,
            SettingOptions.Config,
            archive,
            keep,
            check,
        };
        command.SetAction(
            (parsed, cancel) =>
                Blocking.Run(() =>
                {
                    var settings = Settings.From(SettingOptions.Read(parsed, archive));
                    var (data, folder) = (
                        Path.TrimEndingDirectorySeparator(settings.Data),
                        new ArchiveFolder(settings.ArchiveFolder())
                    );
                    if (!parsed.GetValue(check))
                    {
                        // Before the check, which reads the whole file.
                        BackupReader.EnsureRoom(data, folder, parsed.GetValue(keep));
                    }

                    using var backup = new BackupReader(parsed.GetRequiredValue(file), cancel);
                    var when = Readable.Time(backup.Manifest.Began.UtcDateTime);
                    if (parsed.GetValue(check))
                    {
                        Console.WriteLine($"The backup of {when} is whole: {backup.Manifest.Files.Count} files.");
                        return;
                    }

                    backup.Restore(data, folder, parsed.GetValue(keep));
                    Console.WriteLine($"Restored the school of {when} to {data}, with its archive in {folder.Root}.");
                    Console.WriteLine(
                        backup.Manifest.HasDatabase
                            ? "Start \"saito serve\" on those folders, with the options that it had."
                            : "Restore its database on SQL Server, and only then start \"saito serve\" on those folders, with --sql-server and the other options that it had."
                    );
                })
        );
        return command;
    }
}
