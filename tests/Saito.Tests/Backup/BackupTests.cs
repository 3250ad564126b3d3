using System.IO.Compression;
using System.Text;
using Saito.Pipeline;
using Saito.Pipeline.Archiving;
using Saito.Pipeline.Backup;
using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Tests.Archiving;
using Saito.Tests.Classroom;
using Saito.Tests.Erasing;
using static Saito.Tests.Archiving.ArchiveRig;

namespace Saito.Tests.Backup;

public sealed class BackupTests : IDisposable
{
    private readonly Scratch _backups = new();

    public void Dispose() => _backups.Dispose();

    [Fact]
    public void ABackupTakenAtAnyStepOfAnArchiveJobRestoresEachReadingOnce()
    {
        using var rig = new Rig();
        rig.SendAround(Midnight);
        var readings = rig.Readings();
        var frames = rig.Frames();
        var backups = new Dictionary<JobStep, string>();
        rig.JobRunner.AfterStep = step =>
        {
            if (!backups.ContainsKey(step))
            {
                backups[step] = BackUp(rig);
            }
        };
        rig.RunJob().AssertDone();

        Assert.Equal(7, backups.Count);
        Assert.All(backups.Values, backup =>
        {
            using var backend = Restore(backup);
            using var restored = new Rig(backend);
            Assert.Equal(readings, restored.Readings());
            restored.RunJob().AssertDone();
            restored.AssertAllArchived(readings, frames);
            Assert.Equal(724, restored.TableRows());
            Assert.Equal(724, restored.RunJob(JobKind.Verify).AssertDone().RowsDone);
        });
    }

    [Theory]
    [InlineData((int)JobStep.TextVerified)]
    [InlineData((int)JobStep.ManifestWritten)]
    [InlineData((int)JobStep.TextRenamed)]
    public void ABackupOfAnErasureThatCrashedFinishesItWhenRestored(int step)
    {
        using var school = new SchoolRig();
        school.Wear(Midnight);
        school.Rig.RunJob().AssertDone();
        var (readings, frames) = school.Rig.Without(Midnight);
        school.AskToErase();
        school.Rig.CrashAfter((JobStep)step);

        using var backend = Restore(BackUp(school.Rig));
        using var restored = new Rig(backend);

        restored.RunJob(JobKind.Verify).AssertDone();
        restored.AssertAllArchived(readings, frames);
    }

    [Fact]
    public async Task ABackupWaitsForAnErasure()
    {
        using var school = new SchoolRig();
        school.WearInBothTiers();
        var readings = school.Rig.Without(Midnight, Midnight + (2 * UnixTime.Day)).Readings;
        using var waiting = new ManualResetEventSlim();
        Task<string>? backup = null;
        school.Rig.JobRunner.AfterStep = _ =>
        {
            backup ??= Blocking.Run(() => BackUp(school.Rig, _ => waiting.Set()));
            Assert.True(waiting.Wait(Wait.Patience));
        };

        school.Erase().AssertDone();

        using var backend = Restore(await backup!);
        using var restored = new Rig(backend);
        Assert.Equal(readings, restored.Readings());
    }

    [Fact]
    public void ARestoreRefusesAnArchiveFolderThatIsInUse()
    {
        using var rig = new Rig();
        using var reader = new BackupReader(BackUp(rig), CancellationToken.None);

        var error = Assert.Throws<IOException>(() =>
            reader.Restore(_backups["data"], rig.JobRunner.Folder, keepArchive: false)
        );

        Assert.Contains("--keep-archive", error.Message, StringComparison.Ordinal);
    }

    [Fact]
    public void AnArchiveThatSurvivedGivesBackTheDaysAfterTheBackup()
    {
        using var rig = Archived();
        var backup = BackUp(rig);
        rig.SendAround(Midnight + (2 * UnixTime.Day));
        rig.RunJob().AssertDone();
        using var backend = new Backend(Backend.Sqlite);
        Residue.Copy(rig.Archive.Folder, backend.Folder["archive"]);
        using var reader = new BackupReader(backup, CancellationToken.None);
        var archive = new ArchiveFolder(backend.Folder["archive"]);

        reader.Restore(backend.Folder.Path, archive, keepArchive: true);

        using var restored = new Rig(backend);
        restored.RunJob(JobKind.Verify).AssertDone();
        Assert.Equal(rig.Readings(), restored.Readings());
        Assert.Equal(2 * 724, restored.TableRows());
    }

    [Fact]
    public void ABackupWithAFlippedBitOrCutShortIsRefusedOrRestoresTheSame()
    {
        using var rig = Archived();
        var path = BackUp(rig);
        var intact = File.ReadAllBytes(path);
        var files = Files();
        var random = new Random(8);
        var refusals = 0;
        for (var trial = 0; trial < 300; trial++)
        {
            var isCutShort = trial % 10 == 0;
            var bytes = isCutShort ? intact[..random.Next(intact.Length)] : intact.ToArray();

            // Every other flip is near the end, where the manifest and the ZIP file's directory are.
            var position = trial % 2 == 0 ? random.Next(bytes.Length) : bytes.Length - random.Next(1, 1500);
            bytes[position] ^= (byte)(1 << random.Next(8));
            File.WriteAllBytes(path, bytes);

            try
            {
                // Some bytes of a ZIP file, such as its times, say nothing of the content.
                Assert.Equal(files, Files());
                Assert.False(isCutShort, $"Trial {trial} was cut short and not refused.");
            }
            catch (InvalidDataException error)
            {
                Assert.Contains("nothing was changed", error.Message, StringComparison.Ordinal);
                refusals++;
            }
        }

        Assert.InRange(refusals, 150, 300);

        List<BackupEntry> Files()
        {
            using var reader = new BackupReader(path, CancellationToken.None);
            return reader.Manifest.Files;
        }
    }

    [Theory]
    [InlineData("""{"version":2,"shape":"unknown"}""", "newer Saito")]
    [InlineData(
        """{"version":1,"began":"2027-01-01T00:00:00Z","files":[{"name":"data/../x","bytes":0,"sha256":""}]}""",
        "outside its folders"
    )]
    [InlineData(
        """{"version":1,"began":"2027-01-01T00:00:00Z","files":[{"name":"data/x","bytes":0,"sha256":""}]}""",
        "data/x is missing"
    )]
    public void ABackupThatIsNewerOrNotAsItSaysIsRefused(string manifest, string why)
    {
        using (var zip = ZipFile.Open(_backups["odd.zip"], ZipArchiveMode.Create))
        using (var entry = zip.CreateEntry("saito-backup.json").Open())
        {
            entry.Write(Encoding.UTF8.GetBytes(manifest));
        }

        var error = Assert.ThrowsAny<Exception>(() => new BackupReader(_backups["odd.zip"], CancellationToken.None));

        Assert.Contains(why, error.Message, StringComparison.Ordinal);
    }

    [Fact]
    public void ADamagedPartIsReportedAndCostsNoOtherItsBackup()
    {
        using var rig = Archived();
        var files = ArchiveText.Files(rig.Archive.Folder);
        File.AppendAllText(files[0], "x");
        var writer = WriterOf(rig, warn: _ => { });

        writer.Write(_backups["backup.zip"]);

        Assert.Equal([$"{files[0]} is damaged."], writer.Faults);
        using var backend = Restore(_backups["backup.zip"]);
        Assert.Equal(File.ReadAllBytes(files[1]), File.ReadAllBytes(ArchiveText.Files(backend.Folder["archive"])[1]));
    }

    [Theory]
    [InlineData("????-??-??", 4)]
    [InlineData(ArchiveFolder.Marker, 1)]
    public void MissingDaysOrAMissingArchiveAreFaultsOfABackupThatStillHasTheSchool(string lost, int faults)
    {
        using var rig = Archived();
        foreach (var path in Directory.GetFileSystemEntries(rig.Archive.Folder, lost))
        {
            Directory.Move(path, _backups[Path.GetFileName(path)]);
        }

        var writer = WriterOf(rig, warn: _ => { });

        var manifest = writer.Write(_backups["backup.zip"]);

        Assert.True(manifest.HasDatabase);
        Assert.Equal(faults, writer.Faults.Count);
    }

    private static BackupWriter WriterOf(Rig rig, Action<string> warn) =>
        new(rig.Backend.Folder.Path, rig.JobRunner.Folder, warn, CancellationToken.None);

    private static Backend Restore(string backup)
    {
        var backend = new Backend(Backend.Sqlite);
        using var reader = new BackupReader(backup, CancellationToken.None);
        reader.Restore(backend.Folder.Path, new ArchiveFolder(backend.Folder["archive"]), keepArchive: false);
        return backend;
    }

    private string BackUp(Rig rig, Action<string>? warn = null)
    {
        var path = _backups[$"{Guid.NewGuid():N}.zip"];
        var writer = WriterOf(rig, warn ?? Assert.Fail);
        writer.Write(path);
        Assert.Empty(writer.Faults);
        return path;
    }
}
