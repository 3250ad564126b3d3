using Saito.Pipeline.Archiving;
using Saito.Pipeline.Jobs;
using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Storage.Database;
using static Saito.Tests.Archiving.ArchiveRig;

namespace Saito.Tests.Archiving;

/// <summary>Whatever happens to a job, each reading ends up in the text once, and queries give it once meanwhile.</summary>
public sealed class ExactlyOnceTests
{
    public static TheoryData<string> Backends => Backend.All;

    [Theory]
    [MemberData(nameof(Backends))]
    public void AJobMovesTheRowsBeforeItsTimeAndNoOthers(string name)
    {
        using var backend = new Backend(name);
        using var rig = new Rig(backend, archive: SmallParts);
        rig.SendAround(Midnight);
        var (readings, frames, before) = (rig.Readings(), rig.Frames(), new TimeRange(0, Midnight + UnixTime.Minute));
        var preview = rig.JobRunner.Preview(before, CancellationToken.None);

        var job = rig.RunJob(range: before).AssertDone();

        Assert.Equal((543, 543, 2, 543), (job.RowsDone, preview.Rows, preview.Days, rig.TableRows()));
        Assert.Equal(readings.Where(reading => reading.Time < before.To), ArchiveText.Readings(rig.Archive.Folder));
        Assert.Equal(180, backend.CountRows("Readings"));
        Assert.Equal(readings, rig.Readings());
        Assert.Equal(181, rig.RunJob().AssertDone().RowsDone);
        Assert.Equal(0, rig.RunJob().AssertDone().RowsDone);
        rig.AssertAllArchived(readings, frames);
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
        foreach (
            var (round, (step, occurrence)) in Enum.GetValues<JobStep>()
                .Except([JobStep.Purged])
                .SelectMany(step => new[] { (step, 1), (step, 3) })
                .Index()
        )
        {
            rig.Clock.Advance(TimeSpan.FromHours(2));
            rig.SendAround(Midnight - (2 * round * UnixTime.Day), minutes: 2);
            var (readings, frames, seen) = (rig.Readings(), rig.Frames(), 0);
            rig.JobRunner.AfterStep = passed =>
                _ = passed == step && ++seen == occurrence ? throw new CrashException() : 0;

            Assert.Throws<CrashException>(() => rig.RunJob());

            Assert.Equal(readings, rig.Readings());
            Assert.Distinct(ArchiveText.Rows(rig.Archive.Folder));
            rig.JobRunner.AfterStep = null;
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
        var (expected, frames, random) = (rig.Readings(), rig.Frames(), new Random(41));
        var conflicts = new HashSet<Reading>();
        var steps = 0;
        void Disturb()
        {
            var old = expected[random.Next(expected.Count)];
            var late = old with { Time = old.Time + random.Next(1, 900_000), Value = 1000 };
            var conflict = old with { Value = -1000 };
            Array.ForEach([old, late, conflict], reading =>
                rig.Send(
                    FormattableString.Invariant($$"""{"ts":{{reading.Time}},"{{reading.Channel}}":{{reading.Value}}}""")
                )
            );
            conflicts.Add(conflict);
            expected = [.. expected.Append(late).OrderBy(reading => (reading.Channel, reading.Time))];
            var range = new TimeRange(old.Time - random.Next(100_000_000), old.Time + random.Next(100_000_000));
            Assert.Equal(expected, rig.Readings());
            Assert.Equal(
                expected.Where(reading => reading.Time >= range.From && reading.Time < range.To),
                rig.Readings(range: range)
            );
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
    public void QueriesMergeManyPagesOfHotRowsWithOverlappingBlocks()
    {
        using var rig = new Rig();
        foreach (var (offset, archive) in new[] { (0, true), (300, true), (600, false), (0, false) })
        {
            rig.Send(
                $$"""{"ts":{{Midnight + offset}},"hz":1000,"a":[{{string.Join(',', Enumerable.Repeat(offset, 80_000))}}]}"""
            );
            _ = archive ? rig.RunJob().AssertDone() : null;
        }

        Assert.Equal(
            Enumerable.Range(0, 240_000).Select(n => (Midnight + (n / 3 * 1000) + (n % 3 * 300), n % 3 * 300.0)),
            rig.Readings().Select(reading => (reading.Time, reading.Value))
        );
    }

    [Fact]
    public void ACancelledJobKeepsWhatItFinishedAndLeavesTheRest()
    {
        using var rig = new Rig(archive: SmallParts);
        rig.SendAround(Midnight);
        var (readings, frames, verified) = (rig.Readings(), rig.Frames(), 0);
        rig.JobRunner.AfterStep = step =>
            _ = step == JobStep.TextVerified && ++verified == 2 && rig.Store.Jobs.TryCancel(1, Rig.Now);

        var job = rig.RunJob();

        Assert.Equal(JobState.Cancelled, job.State);
        Assert.Equal(
            (job.RowsDone, 720 - job.RowsDone),
            (ArchiveText.Rows(rig.Archive.Folder).Count(), rig.Backend.CountRows("Readings"))
        );
        Assert.InRange(job.RowsDone, 1, 719);
        Assert.Empty(ArchiveText.Files(rig.Archive.Folder, "*.partial"));
        Assert.False(rig.Store.Jobs.TryCancel(job.Id, Rig.Now));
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
            using var file =
                step == JobStep.BlockWritten
                    ? new FileStream(
                        ArchiveText.Files(rig.Archive.Folder, "*.partial")[0],
                        FileMode.Open,
                        FileAccess.Write,
                        FileShare.ReadWrite
                    )
                    : Stream.Null;
            file.Position = 60;
            file.Write("rot"u8);
        };

        Assert.Equal(JobState.Failed, rig.RunJob().State);

        Assert.Equal((720, 4), (rig.Backend.CountRows("Readings"), rig.Backend.CountRows("Frames")));
        Assert.Empty(ArchiveText.Files(rig.Archive.Folder, "part-*"));
    }

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public void AnUnmountedDiskIsNeverTakenForAnEmptyArchive(bool leavesMountPoint)
    {
        using var backend = new Backend(Backend.Sqlite);
        var (folder, away) = (backend.Folder["archive"], backend.Folder["away"]);
        using (var first = new Rig(backend))
        {
            first.SendAround(Midnight);
            first.RunJob().AssertDone();
        }

        Directory.Move(folder, away);
        _ = leavesMountPoint ? Directory.CreateDirectory(folder) : null;
        using var rig = new Rig(backend);
        rig.SendAround(Midnight + (2 * UnixTime.Day));

        Assert.Contains("Mount its disk", rig.RunJob().Problem, StringComparison.Ordinal);
        Assert.Throws<ArchiveException>(() => rig.Readings());
        Assert.Equal(720, rig.Readings(range: new TimeRange(Midnight + UnixTime.Day, Rig.Now)).Count);
        Assert.Equal(leavesMountPoint, Directory.Exists(folder));

        Directory.Delete(Directory.CreateDirectory(folder).FullName);
        Directory.Move(away, folder);
        var (readings, frames) = (rig.Readings(), rig.Frames());
        rig.RunJob().AssertDone();
        Assert.Equal(1440, readings.Count);
        rig.AssertAllArchived(readings, frames);
    }

    [Fact]
    public void ADiskThatGoesInMidJobFailsItAndLosesNothing()
    {
        using var rig = new Rig(archive: SmallParts);
        rig.SendAround(Midnight);
        var (readings, frames, away, verified) = (rig.Readings(), rig.Frames(), rig.Backend.Folder["away"], 0);
        rig.JobRunner.AfterStep = step =>
        {
            if (step == JobStep.TextVerified && ++verified == 2)
            {
                Directory.Move(rig.Archive.Folder, away);
            }
        };

        Assert.Equal(JobState.Failed, rig.RunJob().State);

        Directory.Move(away, rig.Archive.Folder);
        rig.RunJob().AssertDone();
        rig.AssertAllArchived(readings, frames);
    }

    private static ArchiveOptions SmallParts(ArchiveOptions options) => options with { PartBytes = 1500 };

    /// <summary>Nothing catches it, so the job cleans up as little as after a kill.</summary>
    private sealed class CrashException : Exception;
}
