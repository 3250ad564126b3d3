using System.IO.Compression;
using System.Text;
using Saito.Pipeline;
using Saito.Pipeline.Archiving;
using Saito.Pipeline.Backup;
using Saito.Pipeline.Jobs;
using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Tests.Archiving;
using Saito.Tests.Classroom;
using Saito.Tests.Erasing;
using static Saito.Tests.Archiving.ArchiveRig;

namespace Saito.Tests.Backup;

public sealed class BackupTests : IDisposable
{
    private readonly Scratch _shelf = new();

    public void Dispose() => _shelf.Dispose();

    [Fact]
    public void ABackupTakenAtAnyStepOfAnArchiveJobRestoresEachReadingOnce()
    {
        using var rig = new Rig();
        rig.SendAround(Midnight);
        var (readings, frames, backups) = (rig.Readings(), rig.Frames(), new Dictionary<JobStep, string>());
        rig.JobRunner.AfterStep = step => _ = backups.ContainsKey(step) || backups.TryAdd(step, Take(rig));
        rig.RunJob().AssertDone();

        Assert.Equal(7, backups.Count);
        Assert.All(backups.Values, backup =>
        {
            using var backend = Restore(backup);
            using var restored = new Rig(backend);
            Assert.Equal(readings, restored.Readings());
            restored.RunJob().AssertDone();
            restored.AssertAllArchived(readings, frames);
            Assert.Equal((724, 724), (restored.TableRows(), restored.RunJob(JobKind.Verify).AssertDone().RowsDone));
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
        school.Rig.JobRunner.AfterStep = passed =>
            _ = passed == (JobStep)step ? throw new TimeoutException("A crash.") : 0;
        Assert.Throws<TimeoutException>(() => school.Erase());

        using var backend = Restore(Take(school.Rig));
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
            backup ??= Blocking.Run(() => Take(school.Rig, _ => waiting.Set()));
            Assert.True(waiting.Wait(Wait.Patience));
        };

        school.Erase().AssertDone();

        using var backend = Restore(await backup!);
        using var restored = new Rig(backend);
        Assert.Equal(readings, restored.Readings());
    }

    [Fact]
    public void AnArchiveThatSurvivedGivesBackTheDaysAfterTheBackup()
    {
        using var rig = new Rig();
        rig.SendAround(Midnight);
        rig.RunJob().AssertDone();
        var backup = Take(rig);
        rig.SendAround(Midnight + (2 * UnixTime.Day));
        rig.RunJob().AssertDone();
        using var backend = new Backend(Backend.Sqlite);
        Residue.Copy(rig.Archive.Folder, backend.Folder["archive"]);
        using var reader = new BackupReader(backup, CancellationToken.None);
        var archive = new ArchiveFolder(backend.Folder["archive"]);

        Assert.Contains(
            "--keep-archive",
            Assert.Throws<IOException>(() => reader.Restore(backend.Folder.Path, archive, keepArchive: false)).Message,
            StringComparison.Ordinal
        );
        reader.Restore(backend.Folder.Path, archive, keepArchive: true);

        using var restored = new Rig(backend);
        restored.RunJob(JobKind.Verify).AssertDone();
        Assert.Equal(rig.Readings(), restored.Readings());
        Assert.Equal(2 * 724, restored.TableRows());
    }

    [Fact]
    public void ABackupWithAFlippedBitOrCutShortIsRefusedOrRestoresTheSame()
    {
        using var rig = new Rig();
        rig.SendAround(Midnight);
        rig.RunJob().AssertDone();
        var path = Take(rig);
        var (whole, random, refusals) = (File.ReadAllBytes(path), new Random(8), 0);
        var files = Files();
        for (var trial = 0; trial < 300; trial++)
        {
            var bytes = trial % 10 == 0 ? whole[..random.Next(whole.Length)] : whole.ToArray();
            bytes[trial % 2 == 0 ? random.Next(bytes.Length) : ^random.Next(1, 1500)] ^= (byte)(1 << random.Next(8));
            File.WriteAllBytes(path, bytes);

            // Some bytes of a ZIP file, such as its times, say nothing of the content.
            var error = Record.Exception(() => Assert.Equal(files, Files()));
            refusals += error is null ? 0 : 1;
            Assert.True(
                error is InvalidDataException
                    ? error.Message.Contains("nothing was changed", StringComparison.Ordinal)
                    : error is null && trial % 10 != 0,
                $"Trial {trial}: {error}"
            );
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
        using (var zip = ZipFile.Open(_shelf["odd.zip"], ZipArchiveMode.Create))
        using (var entry = zip.CreateEntry("saito-backup.json").Open())
        {
            entry.Write(Encoding.UTF8.GetBytes(manifest));
        }

        Assert.Contains(
            why,
            Record.Exception(() => new BackupReader(_shelf["odd.zip"], CancellationToken.None))!.Message,
            StringComparison.Ordinal
        );
    }

    [Fact]
    public void ADamagedPartIsReportedAndCostsNoOtherItsBackup()
    {
        using var rig = new Rig();
        rig.SendAround(Midnight);
        rig.RunJob().AssertDone();
        var files = ArchiveText.Files(rig.Archive.Folder);
        File.AppendAllText(files[0], "x");
        var writer = new BackupWriter(rig.Backend.Folder.Path, rig.JobRunner.Folder, _ => { }, CancellationToken.None);

        writer.Write(_shelf["backup.zip"]);

        Assert.Equal([$"{files[0]} is damaged."], writer.Faults);
        using var backend = Restore(_shelf["backup.zip"]);
        Assert.Equal(File.ReadAllBytes(files[1]), File.ReadAllBytes(ArchiveText.Files(backend.Folder["archive"])[1]));
    }

    [Theory]
    [InlineData("????-??-??", 4)]
    [InlineData(ArchiveFolder.Marker, 1)]
    public void MissingDaysOrAMissingArchiveAreFaultsOfABackupThatStillHasTheSchool(string lost, int faults)
    {
        using var rig = new Rig();
        rig.SendAround(Midnight);
        rig.RunJob().AssertDone();
        Array.ForEach(Directory.GetFileSystemEntries(rig.Archive.Folder, lost), path =>
            Directory.Move(path, _shelf[Path.GetFileName(path)])
        );
        var writer = new BackupWriter(rig.Backend.Folder.Path, rig.JobRunner.Folder, _ => { }, CancellationToken.None);

        Assert.Equal((true, faults), (writer.Write(_shelf["backup.zip"]).HasDatabase, writer.Faults.Count));
    }

    private static Backend Restore(string backup)
    {
        var backend = new Backend(Backend.Sqlite);
        using var reader = new BackupReader(backup, CancellationToken.None);
        reader.Restore(backend.Folder.Path, new ArchiveFolder(backend.Folder["archive"]), keepArchive: false);
        return backend;
    }

    private string Take(Rig rig, Action<string>? warn = null)
    {
        var (path, writer) = (
            _shelf[$"{Guid.NewGuid():N}.zip"],
            new BackupWriter(rig.Backend.Folder.Path, rig.JobRunner.Folder, warn ?? Assert.Fail, CancellationToken.None)
        );
        writer.Write(path);
        Assert.Empty(writer.Faults);
        return path;
    }
}
