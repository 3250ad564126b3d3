using Saito.Pipeline.Archiving;
using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Storage.Database;
using static Saito.Tests.Archiving.ArchiveRig;

namespace Saito.Tests.Archiving;

/// <summary>Whatever happens to a job, each reading ends up in the text once, and queries give it once meanwhile.</summary>
public sealed class ExactlyOnceTests
{
    private static readonly TimeRange FirstThreeMinutes = new(0, Midnight + UnixTime.Minute);

    public static TheoryData<string> Backends => Backend.All;

    [Theory]
    [MemberData(nameof(Backends))]
    public void AJobMovesTheRowsBeforeItsTimeAndNoOthers(string name)
    {
        using var backend = new Backend(name);
        using var rig = new Rig(backend, archive: SmallParts);
        rig.SendAround(Midnight);
        var readings = rig.Readings();
        var frames = rig.Frames();

        var job = rig.RunJob(range: FirstThreeMinutes).AssertDone();

        Assert.Equal(543, job.RowsDone);
        Assert.Equal(543, rig.TableRows());
        Assert.Equal(180, backend.CountRows("Readings"));
        Assert.Equal(
            readings.Where(reading => reading.Time < FirstThreeMinutes.To),
            ArchiveText.Readings(rig.Archive.Folder)
        );
        Assert.Equal(readings, rig.Readings());

        var nextJob = rig.RunJob().AssertDone();

        Assert.Equal(181, nextJob.RowsDone);
        rig.AssertAllArchived(readings, frames);
    }

    [Fact]
    public void APreviewCountsTheRowsAndDaysThatAJobWouldMove()
    {
        using var rig = new Rig();
        rig.SendAround(Midnight);
        rig.Settle();

        var preview = rig.JobRunner.Preview(FirstThreeMinutes, CancellationToken.None);

        Assert.Equal(543, preview.Rows);
        Assert.Equal(2, preview.Days);
    }

    [Fact]
    public void AJobAfterEverythingIsArchivedMovesNothing()
    {
        using var rig = Archived();

        Assert.Equal(0, rig.RunJob().AssertDone().RowsDone);
    }

    [Theory]
    [MemberData(nameof(Backends))]
    public void ACrashAfterAnyStepLosesAndDoublesNothing(string name)
    {
        using var backend = new Backend(name);
        using var rig = new Rig(backend, archive: options =>
            SmallParts(options) with
            {
                TableRetention = TimeSpan.FromHours(1),
            }
        );

        // Only an erasure purges.
        var steps = Enum.GetValues<JobStep>().Except([JobStep.Purged]);
        var crashes = steps.SelectMany(step => new[] { (Step: step, Occurrence: 1), (Step: step, Occurrence: 3) });
        foreach (var (round, crash) in crashes.Index())
        {
            // The last round's rows expire from the archive table, so this job also deletes from it.
            rig.Clock.Advance(TimeSpan.FromHours(2));
            rig.SendAround(Midnight - (2 * round * UnixTime.Day), minutes: 2);
            var readings = rig.Readings();
            var frames = rig.Frames();
            rig.JobRunner.Queue(JobKind.Archive, TimeRange.All);

            rig.CrashAfter(crash.Step, crash.Occurrence);

            Assert.Equal(readings, rig.Readings());
            Assert.Distinct(ArchiveText.Rows(rig.Archive.Folder));
            rig.JobRunner.RunDueJobs(CancellationToken.None);
            Assert.Equal(362, rig.Store.Jobs.Newest(1)[0].AssertDone().RowsDone);
            Assert.Equal(362, rig.TableRows());
            rig.AssertAllArchived(readings, frames);
        }

        rig.RunJob(JobKind.Verify).AssertDone();
    }

    [Theory]
    [MemberData(nameof(Backends))]
    public void LateRepeatedAndConflictingReadingsDuringAndAfterAJobEndUpOnce(string name)
    {
        using var backend = new Backend(name);
        using var rig = new Rig(backend, archive: SmallParts);
        rig.SendAround(Midnight);
        var expected = rig.Readings();
        var frames = rig.Frames();
        var random = new Random(41);
        var conflicts = new HashSet<Reading>();
        var steps = 0;
        void Disturb()
        {
            var old = expected[random.Next(expected.Count)];
            var late = old with { Time = old.Time + random.Next(1, 900_000), Value = 1000 };
            var conflict = old with { Value = -1000 };
            foreach (var (time, _, channel, value) in new[] { old, late, conflict })
            {
                rig.Send(FormattableString.Invariant($$"""{"ts":{{time}},"{{channel}}":{{value}}}"""));
            }

            conflicts.Add(conflict);
            expected = [.. expected.Append(late).OrderBy(reading => (reading.Channel, reading.Time))];
            var range = new TimeRange(old.Time - random.Next(100_000_000), old.Time + random.Next(100_000_000));
            Assert.Equal(expected, rig.Readings());
            Assert.Equal(expected.Where(reading => range.Contains(reading.Time)), rig.Readings(range: range));
        }

        rig.JobRunner.AfterStep = _ =>
        {
            if (++steps <= 40)
            {
                Disturb();
            }
        };
        rig.RunJob().AssertDone();
        rig.JobRunner.AfterStep = null;
        Disturb();
        rig.SendAround(Midnight);
        rig.RunJob().AssertDone();

        Assert.True(steps > 40);
        rig.AssertAllArchived(expected, frames);
        Assert.Equal(conflicts.Count, rig.Rejects().Count);
    }

    [Fact]
    public void ACancelledJobKeepsWhatItFinishedAndLeavesTheRest()
    {
        using var rig = new Rig(archive: SmallParts);
        rig.SendAround(Midnight);
        var readings = rig.Readings();
        var frames = rig.Frames();
        rig.AtStep(JobStep.TextVerified, occurrence: 2, () => rig.Store.Jobs.TryCancel(id: 1, Rig.Now));

        var job = rig.RunJob();

        Assert.Equal(JobState.Cancelled, job.State);
        Assert.InRange(job.RowsDone, 1, 719);
        Assert.Equal(job.RowsDone, ArchiveText.Rows(rig.Archive.Folder).Count());
        Assert.Equal(720 - job.RowsDone, rig.Backend.CountRows("Readings"));
        Assert.Empty(ArchiveText.Files(rig.Archive.Folder, "*.partial"));
        rig.RunJob().AssertDone();
        rig.AssertAllArchived(readings, frames);
    }

    [Fact]
    public void TextThatDoesNotReadBackKeepsItsRowsInTheHotTable()
    {
        using var rig = new Rig();
        rig.SendAround(Midnight);
        rig.JobRunner.AfterStep = step =>
        {
            if (step == JobStep.BlockWritten)
            {
                var path = ArchiveText.Files(rig.Archive.Folder, "*.partial")[0];
                using var file = new FileStream(path, FileMode.Open, FileAccess.Write, FileShare.ReadWrite);
                file.Position = 60;
                file.Write("rot"u8);
            }
        };

        var job = rig.RunJob();

        Assert.Equal(JobState.Failed, job.State);
        Assert.Contains("is damaged", job.Problem, StringComparison.Ordinal);
        Assert.Equal(720, rig.Backend.CountRows("Readings"));
        Assert.Equal(4, rig.Backend.CountRows("Frames"));
        Assert.Empty(ArchiveText.Files(rig.Archive.Folder, "part-*"));
    }

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public void AnUnmountedDiskIsNeverTakenForAnEmptyArchive(bool leavesMountPoint)
    {
        using var backend = new Backend(Backend.Sqlite);
        var folder = backend.Folder["archive"];
        var unmounted = backend.Folder["unmounted"];
        using (var first = new Rig(backend))
        {
            first.SendAround(Midnight);
            first.RunJob().AssertDone();
        }

        Directory.Move(folder, unmounted);
        if (leavesMountPoint)
        {
            Directory.CreateDirectory(folder);
        }

        using var rig = new Rig(backend);
        rig.SendAround(Midnight + (2 * UnixTime.Day));

        Assert.Contains("Mount its disk", rig.RunJob().Problem, StringComparison.Ordinal);
        Assert.Throws<ArchiveException>(() => rig.Readings());
        Assert.Equal(720, rig.Readings(range: new TimeRange(Midnight + UnixTime.Day, Rig.Now)).Count);
        Assert.Equal(leavesMountPoint, Directory.Exists(folder));

        if (leavesMountPoint)
        {
            Directory.Delete(folder);
        }

        Directory.Move(unmounted, folder);
        var readings = rig.Readings();
        var frames = rig.Frames();
        rig.RunJob().AssertDone();
        Assert.Equal(1440, readings.Count);
        rig.AssertAllArchived(readings, frames);
    }

    [Fact]
    public void ADiskThatGoesInMidJobFailsItAndLosesNothing()
    {
        using var rig = new Rig(archive: SmallParts);
        rig.SendAround(Midnight);
        var readings = rig.Readings();
        var frames = rig.Frames();
        var unmounted = rig.Backend.Folder["unmounted"];
        rig.AtStep(JobStep.TextVerified, occurrence: 2, () => Directory.Move(rig.Archive.Folder, unmounted));

        var job = rig.RunJob();

        Assert.Equal(JobState.Failed, job.State);
        Assert.Contains("Mount its disk", job.Problem, StringComparison.Ordinal);
        Directory.Move(unmounted, rig.Archive.Folder);
        rig.RunJob().AssertDone();
        rig.AssertAllArchived(readings, frames);
    }
}
