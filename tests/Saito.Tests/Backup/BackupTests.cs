using System.IO.Compression;
using System.Text;
using Saito.Pipeline;
using Saito.Pipeline.Archiving;
using Saito.Pipeline.Backup;
using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Tests.Archiving;
using Saito.Tests.Erasing;
using static Saito.Tests.Archiving.ArchiveHelpers;

namespace Saito.Tests.Backup;

public sealed class BackupTests : IDisposable
{
    private readonly Scratch _backups = new();

    public void Dispose() => _backups.Dispose();

    [Fact]
    public void ABackupTakenAtAnyStepOfAnArchiveJobRestoresEachReadingOnce()
    {
        using var pipeline = new TestPipeline();
        pipeline.SendAround(Midnight);
        var readings = pipeline.Readings();
        var frames = pipeline.Frames();
        var backups = new Dictionary<JobStep, string>();
        pipeline.JobRunner.AfterStep = step =>
        {
            if (!backups.ContainsKey(step))
            {
                backups[step] = BackUp(pipeline);
            }
        };
        pipeline.RunJob().AssertDone();

        Assert.Equal(7, backups.Count);
        Assert.All(backups.Values, backup =>
        {
            using var backend = Restore(backup);
            using var restored = new TestPipeline(backend);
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
        using var school = new TestSchool();
        school.Wear(Midnight);
        school.Pipeline.RunJob().AssertDone();
        var (readings, frames) = school.Pipeline.Without(Midnight);
        school.AskToErase();
        school.Pipeline.CrashAfter((JobStep)step);

        using var backend = Restore(BackUp(school.Pipeline));
        using var restored = new TestPipeline(backend);

        restored.RunJob(JobKind.Verify).AssertDone();
        restored.AssertAllArchived(readings, frames);
    }

    [Fact]
    public async Task ABackupWaitsForAnErasure()
    {
        using var school = new TestSchool();
        school.WearInBothTiers();
        var readings = school.Pipeline.Without(Midnight, Midnight + (2 * UnixTime.Day)).Readings;
        using var waiting = new ManualResetEventSlim();
        Task<string>? backup = null;
        school.Pipeline.JobRunner.AfterStep = _ =>
        {
            backup ??= DedicatedThread.Run(() => BackUp(school.Pipeline, _ => waiting.Set()));
            Assert.True(waiting.Wait(Wait.HangTimeout));
        };

        school.Erase().AssertDone();

        using var backend = Restore(await backup!);
        using var restored = new TestPipeline(backend);
        Assert.Equal(readings, restored.Readings());
    }

    [Fact]
    public void ARestoreRefusesAnArchiveFolderThatIsInUse()
    {
        using var pipeline = new TestPipeline();
        using var reader = new BackupReader(BackUp(pipeline), CancellationToken.None);

        var error = Assert.Throws<IOException>(() =>
            reader.Restore(_backups["data"], pipeline.JobRunner.Folder, keepArchive: false)
        );

        Assert.Contains("--keep-archive", error.Message, StringComparison.Ordinal);
    }

    [Fact]
    public void AnArchiveThatSurvivedGivesBackTheDaysAfterTheBackup()
    {
        using var pipeline = Archived();
        var backup = BackUp(pipeline);
        pipeline.SendAround(Midnight + (2 * UnixTime.Day));
        pipeline.RunJob().AssertDone();
        using var backend = new Backend(Backend.Sqlite);
        Scratch.Copy(pipeline.Archive.Folder, backend.Folder["archive"]);
        using var reader = new BackupReader(backup, CancellationToken.None);
        var archive = new ArchiveFolder(backend.Folder["archive"]);

        reader.Restore(backend.Folder.Path, archive, keepArchive: true);

        using var restored = new TestPipeline(backend);
        restored.RunJob(JobKind.Verify).AssertDone();
        Assert.Equal(pipeline.Readings(), restored.Readings());
        Assert.Equal(2 * 724, restored.TableRows());
    }

    [Fact]
    public void ABackupWithAFlippedBitOrCutShortIsRefusedOrRestoresTheSame()
    {
        using var pipeline = Archived();
        var path = BackUp(pipeline);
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
        using var pipeline = Archived();
        var files = ArchiveText.Files(pipeline.Archive.Folder);
        File.AppendAllText(files[0], "x");
        var writer = WriterOf(pipeline, warn: _ => { });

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
        using var pipeline = Archived();
        foreach (var path in Directory.GetFileSystemEntries(pipeline.Archive.Folder, lost))
        {
            Directory.Move(path, _backups[Path.GetFileName(path)]);
        }

        var writer = WriterOf(pipeline, warn: _ => { });

        var manifest = writer.Write(_backups["backup.zip"]);

        Assert.True(manifest.HasDatabase);
        Assert.Equal(faults, writer.Faults.Count);
    }

    private static BackupWriter WriterOf(TestPipeline pipeline, Action<string> warn) =>
        new(pipeline.Backend.Folder.Path, pipeline.JobRunner.Folder, warn, CancellationToken.None);

    private static Backend Restore(string backup)
    {
        var backend = new Backend(Backend.Sqlite);
        using var reader = new BackupReader(backup, CancellationToken.None);
        reader.Restore(backend.Folder.Path, new ArchiveFolder(backend.Folder["archive"]), keepArchive: false);
        return backend;
    }

    private string BackUp(TestPipeline pipeline, Action<string>? warn = null)
    {
        var path = _backups[$"{Guid.NewGuid():N}.zip"];
        var writer = WriterOf(pipeline, warn ?? Assert.Fail);
        writer.Write(path);
        Assert.Empty(writer.Faults);
        return path;
    }
}
