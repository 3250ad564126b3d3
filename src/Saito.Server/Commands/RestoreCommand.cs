using System.CommandLine;
using Saito.Pipeline;
using Saito.Pipeline.Archiving;
using Saito.Pipeline.Backup;
using Saito.Server.Configuration;

namespace Saito.Server.Commands;

internal static class RestoreCommand
{
    private static readonly Argument<string> BackupFile = new("file") { Description = "What saito backup wrote." };
    private static readonly Option<string> Archive = SettingOptions.Of<string>(
        "--archive",
        "DIR",
        "Where the archive goes. Default: archive in the data folder."
    );
    private static readonly Option<bool> KeepArchive = new("--keep-archive")
    {
        Description = "The school's archive has survived there. Use it in place of the backup's.",
    };
    private static readonly Option<bool> CheckOnly = new("--check")
    {
        Description = "Only check that the backup is whole.",
    };

    public static Command Create()
    {
        var command = new Command("restore", "Bring a school back from a backup, into empty folders.")
        {
            BackupFile,
            SettingOptions.Data,
            SettingOptions.Config,
            Archive,
            KeepArchive,
            CheckOnly,
        };
        command.SetAction((parsed, cancel) => DedicatedThread.Run(() => Run(parsed, cancel)));
        return command;
    }

    private static void Run(ParseResult parsed, CancellationToken cancel)
    {
        var settings = Settings.From(SettingOptions.Read(parsed, Archive));
        var data = Path.TrimEndingDirectorySeparator(settings.Data);
        var archive = new ArchiveFolder(settings.ArchiveFolder());
        var keepArchive = parsed.GetValue(KeepArchive);
        var checkOnly = parsed.GetValue(CheckOnly);
        if (!checkOnly)
        {
            // Opening the backup reads and checks the whole file, so the quick check of the folders comes first.
            BackupReader.EnsureRoom(data, archive, keepArchive);
        }

        using var backup = new BackupReader(parsed.GetRequiredValue(BackupFile), cancel);
        var madeAt = Readable.Time(backup.Manifest.Began.UtcDateTime);
        if (checkOnly)
        {
            Console.WriteLine($"The backup of {madeAt} is whole: {backup.Manifest.Files.Count} files.");
            return;
        }

        backup.Restore(data, archive, keepArchive);
        Console.WriteLine($"Restored the school of {madeAt} to {data}, with its archive in {archive.Root}.");
        Console.WriteLine(
            backup.Manifest.HasDatabase
                ? "Start \"saito serve\" on those folders, with the options that it had."
                : "Restore its database on SQL Server, and only then start \"saito serve\" on those folders, "
                    + "with --sql-server and the other options that it had."
        );
    }
}
