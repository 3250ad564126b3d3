using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Tests.Archiving;
using Saito.Tests.Classroom;
using Saito.Tests.Erasing;
using static Saito.Tests.Archiving.ArchiveRig;

namespace Saito.Tests.Jobs;

/// <summary>
/// A database and an archive folder that come from different times. Between the two, a job archived two more days
/// and a student was erased.
/// </summary>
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
        ReplaceDays(rig.Archive.Folder, source: backend.Folder["older"]);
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
        ReplaceDays(older.Rig.Archive.Folder, source: newer.Rig.Archive.Folder);
        Assert.Equal(JobState.Failed, older.Rig.RunJob(JobKind.Verify).State);

        older.Rig.RunJob(JobKind.Reconcile).AssertDone();

        older.Rig.AssertAllArchived(readings, frames);
        older.Rig.RunJob(JobKind.Verify).AssertDone();
        older.Erase().AssertDone();
        Assert.Equal(readings.Count + frames.Count, older.Rig.TableRows());
    }

    [Theory]
    [MemberData(nameof(Stores))]
    public void ASalvageGivesUpOnlyWhatCannotBeRead(string name)
    {
        using var backend = new Backend(name);
        using var rig = new Rig(backend, archive: NoTable);
        rig.SendAround(Midnight);
        var kept = rig.Readings().FindAll(reading => reading.Time >= Midnight && reading.Channel != "c");
        rig.RunJob().AssertDone();
        var files = ArchiveText.Files(rig.Archive.Folder);

        // The first day is lost whole, and the second loses its last block, which is channel c.
        Directory.Delete(Path.GetDirectoryName(files[0])!, recursive: true);
        File.WriteAllBytes(files[1], File.ReadAllBytes(files[1])[..^20]);
        Assert.Equal(JobState.Failed, rig.RunJob(JobKind.Reconcile).State);

        Assert.Equal(362 + 120, rig.RunJob(JobKind.Salvage).AssertDone().RowsDone);

        Assert.Equal(kept, rig.Readings());
        rig.RunJob(JobKind.Verify).AssertDone();
        rig.RunJob(JobKind.Reconcile).AssertDone();
    }

    [Fact]
    public void TextThatIsNowhereOrIsAnotherDatabasesIsNamedAndLeftAlone()
    {
        using var rig = Archived(NoTable);
        using var other = new Rig();
        other.SendAround(Midnight, minutes: 8);
        other.RunJob().AssertDone();
        var files = ArchiveText.Files(rig.Archive.Folder);
        var foreign = ArchiveText.Files(other.Archive.Folder)[0];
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

    private static void ReplaceDays(string archive, string source)
    {
        foreach (var day in Directory.GetDirectories(archive))
        {
            Directory.Delete(day, recursive: true);
        }

        foreach (var day in Directory.GetDirectories(source))
        {
            Residue.Copy(day, Path.Combine(archive, Path.GetFileName(day)));
        }
    }
}
