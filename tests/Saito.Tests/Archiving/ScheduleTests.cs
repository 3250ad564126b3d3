using Cronos;
using Microsoft.Extensions.Logging.Abstractions;
using Saito.Pipeline.Archiving;
using Saito.Pipeline.Jobs;
using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Storage.Database;

namespace Saito.Tests.Archiving;

public sealed class ScheduleTests
{
    private static readonly TimeZoneInfo Zone = TimeZoneInfo.FindSystemTimeZoneById("America/Los_Angeles");

    public static TheoryData<string> Backends => Backend.All;

    [Theory]
    [InlineData("30 1 * * *", "2026-10-31T00:00:00Z", "10-31 08:30", "11-01 08:30", "11-02 09:30")]
    [InlineData("30 2 * * *", "2027-03-13T00:00:00Z", "03-13 10:30", "03-14 10:00", "03-15 09:30")]
    public void ANightlyJobRunsOnceANightAcrossAClockChange(string cron, string start, params string[] runs)
    {
        using var rig = new Rig(archive: options =>
            options with
            {
                Schedule = CronExpression.Parse(cron),
                Zone = Zone,
            }
        );
        rig.Clock.SetUtcNow(DateTimeOffset.Parse(start, null));

        for (var step = 0; step < 3 * 48; step++, rig.Clock.Advance(TimeSpan.FromMinutes(30)))
        {
            rig.JobRunner.RunDueJobs(CancellationToken.None);
        }

        var jobs = rig.Store.Jobs.Newest(10);
        Assert.Equal(
            runs,
            jobs.Select(job => $"{UnixTime.ToDateTime(job.AssertDone().CreatedAt):MM-dd HH':'mm}").Reverse()
        );
        Assert.All(jobs, job => Assert.Equal(job.CreatedAt - (2 * UnixTime.Day), job.ToTime));
    }

    [Fact]
    public void RunsMissedWhileTheServerWasOffAreMadeUpByOne()
    {
        using var backend = new Backend(Backend.Sqlite);
        foreach (var (day, jobs) in new[] { (0, 0), (0, 0), (5, 1), (5, 1), (4, 1) })
        {
            using var rig = new Rig(backend, archive: Nightly);
            rig.Clock.Advance(TimeSpan.FromDays(day));

            rig.JobRunner.RunDueJobs(CancellationToken.None);

            Assert.Equal(jobs, rig.Store.Jobs.Newest(10).Count);
        }
    }

    [Fact]
    public void ServersThatShareADatabaseRunOneJobAtATimeAndEachNightOnce()
    {
        using var backend = new Backend(Backend.SqlServer);
        using var rig = new Rig(backend, archive: Nightly);
        using var otherStore = new Store(backend.Options);
        using var other = new JobRunner(
            otherStore,
            rig.Journal,
            rig.Archive,
            rig.Clock,
            NullLogger<JobRunner>.Instance
        );
        rig.JobRunner.RunDueJobs(CancellationToken.None);
        rig.SendAround(ArchiveRig.Midnight);
        var (readings, frames, othersSteps) = (rig.Readings(), rig.Frames(), 0);
        rig.Clock.Advance(TimeSpan.FromDays(1));
        other.Queue(JobKind.Archive, TimeRange.All);
        other.AfterStep = _ => othersSteps++;
        rig.JobRunner.AfterStep = _ => other.RunDueJobs(CancellationToken.None);

        rig.JobRunner.RunDueJobs(CancellationToken.None);
        other.RunDueJobs(CancellationToken.None);

        Assert.Equal(0, othersSteps);
        Assert.Equal(
            [(true, 0), (false, 724)],
            rig.Store.Jobs.Newest(10).Select(job => (job.AssertDone().Scheduled, job.RowsDone))
        );
        rig.AssertAllArchived(readings, frames);
    }

    [Theory]
    [MemberData(nameof(Backends))]
    public void WeekAfterWeekBothTablesKeepTheirSizeAndEveryDayIsStillThere(string name)
    {
        const int PerDay = 12_000;
        using var backend = new Backend(name);
        using var rig = new Rig(backend, archive: options =>
            Nightly(options) with
            {
                TableBytes = 5 * PerDay * ArchivePlan.TableBytesPerReading,
            }
        );
        var values = string.Join(',', Enumerable.Range(0, PerDay / 4).Select(n => $"{n % 89}.25"));
        var sizes = new List<(long HotRows, long TableRows, long HotPages, long TableBytes)>();
        for (var day = 0; day < 24; day++, rig.Clock.Advance(TimeSpan.FromDays(1)))
        {
            rig.Send(
                $$"""{"ts":{{rig.Clock.UnixNow() - (60 * UnixTime.Minute)}},"hz":1,"a":[{{values}}],"b":[{{values}}],"c":[{{values}}],"d":[{{values}}]}"""
            );
            rig.Settle();
            rig.JobRunner.RunDueJobs(CancellationToken.None);
            sizes.Add(
                (
                    backend.CountRows("Readings"),
                    rig.TableRows(),
                    backend.Database is null ? (long)backend.Run("PRAGMA page_count")! : 0,
                    Scratch.SizeOf(rig.Archive.Folder, "archive-*.db*")
                )
            );
        }

        Assert.All(sizes[10..], size =>
        {
            Assert.Equal((2 * PerDay, 5 * PerDay), (size.HotRows, size.TableRows));
            Assert.InRange(size.HotPages, 0, sizes[10].HotPages * 1.1);
            Assert.InRange(size.TableBytes, 0, sizes[10].TableBytes * 1.1);
        });
        Assert.Equal(24 * PerDay, rig.Readings().Count);
        Assert.Equal(22 * PerDay, ArchiveText.Rows(rig.Archive.Folder).Count());
    }

    [Fact]
    public void AFailedJobIsAWarningUntilOneSucceeds()
    {
        using var rig = new Rig();
        var watch = new StorageWatch(
            rig.Store,
            rig.Archive,
            rig.Backend.Folder.Path,
            rig.Clock,
            NullLogger<StorageWatch>.Instance
        );
        Directory.Move(rig.Archive.Folder, rig.Backend.Folder["away"]);
        rig.RunJob();
        Directory.Move(rig.Backend.Folder["away"], rig.Archive.Folder);

        Assert.Contains(watch.Check().Warnings, warning =>
            warning.StartsWith("Archive job 1 failed", StringComparison.Ordinal)
        );
        rig.RunJob().AssertDone();
        Assert.DoesNotContain(watch.Check().Warnings, warning => warning.Contains("job", StringComparison.Ordinal));
    }

    private static ArchiveOptions Nightly(ArchiveOptions options) =>
        options with
        {
            Schedule = CronExpression.Parse("0 2 * * *"),
            Zone = Zone,
        };
}
