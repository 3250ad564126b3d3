using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Tests.Archiving;
using Saito.Tests.Erasing;
using static Saito.Tests.Archiving.ArchiveHelpers;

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
        using var school = new TestSchool(backend);
        var pipeline = school.Pipeline;
        school.WearInBothTiers();
        Scratch.Copy(pipeline.Archive.Folder, backend.Folder["older"]);
        var (readings, frames) = pipeline.Without(Midnight, Later);
        pipeline.RunJob().AssertDone();
        school.Erase().AssertDone();
        ReplaceDays(pipeline.Archive.Folder, source: backend.Folder["older"]);
        Assert.Equal(JobState.Failed, pipeline.RunJob(JobKind.Verify).State);

        pipeline.RunJob(JobKind.Reconcile).AssertDone();

        pipeline.AssertAllArchived(readings, frames);
        pipeline.RunJob(JobKind.Verify).AssertDone();
    }

    [Theory]
    [MemberData(nameof(Stores))]
    public void AnOlderDatabaseTakesInTheLaterTextAndTheRewrittenText(string name)
    {
        using var newer = new TestSchool();
        using var backend = new Backend(name);
        using var older = new TestSchool(backend);
        newer.WearInBothTiers();
        older.Wear(Midnight);
        older.Pipeline.RunJob().AssertDone();
        var (readings, frames) = newer.Pipeline.Without(Midnight, Later);
        newer.Pipeline.RunJob().AssertDone();
        newer.Erase().AssertDone();
        ReplaceDays(older.Pipeline.Archive.Folder, source: newer.Pipeline.Archive.Folder);
        Assert.Equal(JobState.Failed, older.Pipeline.RunJob(JobKind.Verify).State);

        older.Pipeline.RunJob(JobKind.Reconcile).AssertDone();

        older.Pipeline.AssertAllArchived(readings, frames);
        older.Pipeline.RunJob(JobKind.Verify).AssertDone();
        older.Erase().AssertDone();
        Assert.Equal(readings.Count + frames.Count, older.Pipeline.TableRows());
    }

    [Theory]
    [MemberData(nameof(Stores))]
    public void ASalvageGivesUpOnlyWhatCannotBeRead(string name)
    {
        using var backend = new Backend(name);
        using var pipeline = new TestPipeline(backend, archive: NoTable);
        pipeline.SendAround(Midnight);
        var kept = pipeline.Readings().FindAll(reading => reading.Time >= Midnight && reading.Channel != "c");
        pipeline.RunJob().AssertDone();
        var files = ArchiveText.Files(pipeline.Archive.Folder);

        // The first day is lost whole, and the second loses its last block, which is channel c.
        Directory.Delete(Path.GetDirectoryName(files[0])!, recursive: true);
        File.WriteAllBytes(files[1], File.ReadAllBytes(files[1])[..^20]);
        Assert.Equal(JobState.Failed, pipeline.RunJob(JobKind.Reconcile).State);

        Assert.Equal(362 + 120, pipeline.RunJob(JobKind.Salvage).AssertDone().RowsDone);

        Assert.Equal(kept, pipeline.Readings());
        pipeline.RunJob(JobKind.Verify).AssertDone();
        pipeline.RunJob(JobKind.Reconcile).AssertDone();
    }

    [Fact]
    public void TextThatIsNowhereOrIsAnotherDatabasesIsNamedAndLeftAlone()
    {
        using var pipeline = Archived(NoTable);
        using var other = new TestPipeline();
        other.SendAround(Midnight, minutes: 8);
        other.RunJob().AssertDone();
        var files = ArchiveText.Files(pipeline.Archive.Folder);
        var foreign = ArchiveText.Files(other.Archive.Folder)[0];
        Directory.Delete(Path.GetDirectoryName(files[0])!, recursive: true);
        Scratch.Copy(Path.GetDirectoryName(foreign)!, Path.GetDirectoryName(files[0])!);
        File.Delete(files[1]);

        var job = pipeline.RunJob(JobKind.Reconcile);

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
            Scratch.Copy(day, Path.Combine(archive, Path.GetFileName(day)));
        }
    }
}
