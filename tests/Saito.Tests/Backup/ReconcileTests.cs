using Microsoft.Extensions.Logging.Abstractions;
using Saito.Pipeline.Jobs;
using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Storage.Database;
using Saito.Tests.Archiving;
using Saito.Tests.Classroom;
using Saito.Tests.Erasing;
using static Saito.Tests.Archiving.ArchiveRig;

namespace Saito.Tests.Backup;

/// <summary>A database and an archive folder that come from different times. Between the two, a job archived two more days and a student was erased.</summary>
public sealed class ReconcileTests
{
    private static readonly long Later = Midnight + (2 * UnixTime.Day);

    public static TheoryData<string> Stores => Backend.BothStores;

    [Theory]
    [MemberData(nameof(Stores))]
    public void ANewerDatabaseWritesTheMissingTextFromItsTableAndErasesTheOldTextAgain(string name)
    {
        using var backend = new Backend(name);
        using var school = new SchoolRig(backend);
        var rig = school.Rig;
        school.WearInBothTiers();
        Residue.Copy(rig.Archive.Folder, backend.Folder["older"]);
        var (readings, frames) = rig.Without(Midnight, Later);
        rig.RunJob().AssertDone();
        school.Erase().AssertDone();
        Array.ForEach(Directory.GetDirectories(rig.Archive.Folder), day => Directory.Delete(day, recursive: true));
        Array.ForEach(Directory.GetDirectories(backend.Folder["older"]), day =>
            Directory.Move(day, Path.Combine(rig.Archive.Folder, Path.GetFileName(day)))
        );
        Assert.Equal(JobState.Failed, rig.RunJob(JobKind.Verify).State);

        rig.RunJob(JobKind.Reconcile).AssertDone();

        rig.AssertAllArchived(readings, frames);
        rig.RunJob(JobKind.Verify).AssertDone();
    }

    [Theory]
    [MemberData(nameof(Stores))]
    public void AnOlderDatabaseTakesInTheLaterTextAndTheRewrittenText(string name)
    {
        using var newer = new SchoolRig();
        using var backend = new Backend(name);
        using var older = new SchoolRig(backend);
        newer.WearInBothTiers();
        older.Wear(Midnight);
        older.Rig.RunJob().AssertDone();
        var (readings, frames) = newer.Rig.Without(Midnight, Later);
        newer.Rig.RunJob().AssertDone();
        newer.Erase().AssertDone();
        Array.ForEach(Directory.GetDirectories(older.Rig.Archive.Folder), day =>
            Directory.Delete(day, recursive: true)
        );
        Array.ForEach(Directory.GetDirectories(newer.Rig.Archive.Folder), day =>
            Residue.Copy(day, Path.Combine(older.Rig.Archive.Folder, Path.GetFileName(day)))
        );
        Assert.Equal(JobState.Failed, older.Rig.RunJob(JobKind.Verify).State);

        older.Rig.RunJob(JobKind.Reconcile).AssertDone();

        older.Rig.AssertAllArchived(readings, frames);
        older.Rig.RunJob(JobKind.Verify).AssertDone();
        older.Erase().AssertDone();
        Assert.Equal(readings.Count + frames.Count, older.Rig.TableRows());
    }

    [Theory]
    [MemberData(nameof(Stores))]
    public void ALostDayIsAWarningUntilASalvageGivesUpOnlyWhatCannotBeRead(string name)
    {
        using var backend = new Backend(name);
        using var rig = new Rig(backend, archive: options => options with { TableRetention = TimeSpan.Zero });
        var watch = new StorageWatch(
            rig.Store,
            rig.Archive,
            backend.Folder.Path,
            rig.Clock,
            NullLogger<StorageWatch>.Instance
        );
        rig.SendAround(Midnight);
        var kept = rig.Readings().FindAll(reading => reading.Time >= Midnight && reading.Channel != "c");
        rig.RunJob().AssertDone();
        var files = ArchiveText.Files(rig.Archive.Folder);
        Directory.Delete(Path.GetDirectoryName(files[0])!, recursive: true);
        File.WriteAllBytes(files[1], File.ReadAllBytes(files[1])[..^20]);
        Assert.Equal(JobState.Failed, rig.RunJob(JobKind.Reconcile).State);
        Assert.Equal(
            2,
            watch
                .Check()
                .Warnings.Count(warning =>
                    warning.Contains("missing", StringComparison.Ordinal)
                    || warning.StartsWith("Reconcile job", StringComparison.Ordinal)
                )
        );

        Assert.Equal(362 + 120, rig.RunJob(JobKind.Salvage).AssertDone().RowsDone);

        Assert.Equal(kept, rig.Readings());
        Array.ForEach([JobKind.Verify, JobKind.Reconcile], kind => rig.RunJob(kind).AssertDone());
        Assert.DoesNotContain(watch.Check().Warnings, warning =>
            !warning.StartsWith("Less than", StringComparison.Ordinal)
        );
    }

    [Fact]
    public void TextThatIsNowhereOrIsAnotherDatabasesIsNamedAndLeftAlone()
    {
        using var rig = new Rig(archive: options => options with { TableRetention = TimeSpan.Zero });
        using var other = new Rig();
        rig.SendAround(Midnight);
        other.SendAround(Midnight, minutes: 8);
        Array.ForEach([rig, other], one => one.RunJob().AssertDone());
        var (files, foreign) = (ArchiveText.Files(rig.Archive.Folder), ArchiveText.Files(other.Archive.Folder)[0]);
        Directory.Delete(Path.GetDirectoryName(files[0])!, recursive: true);
        Residue.Copy(Path.GetDirectoryName(foreign)!, Path.GetDirectoryName(files[0])!);
        File.Delete(files[1]);

        var job = rig.RunJob(JobKind.Reconcile);

        Assert.Contains(
            $"{files[0]} is not the file that this database archived",
            job.Problem,
            StringComparison.Ordinal
        );
        Assert.Contains($"{files[1]} is missing", job.Problem, StringComparison.Ordinal);
        Assert.Equal(File.ReadAllBytes(foreign), File.ReadAllBytes(files[0]));
    }
}
