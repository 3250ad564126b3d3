using Cronos;
using Microsoft.Extensions.Logging.Abstractions;
using Saito.Pipeline.Jobs;
using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Storage.Database;
using Saito.Tests.Archiving;
using static Saito.Tests.Archiving.ArchiveRig;

namespace Saito.Tests.Jobs;

public sealed class ArchiveScheduleTests
{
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

        const int HalfHoursInThreeDays = 3 * 48;
        for (var step = 0; step < HalfHoursInThreeDays; step++)
        {
            rig.JobRunner.RunDueJobs(CancellationToken.None);
            rig.Clock.Advance(TimeSpan.FromMinutes(30));
        }

        var jobs = rig.Store.Jobs.Newest(10);
        var startTimes = jobs.Select(job => $"{UnixTime.ToDateTime(job.AssertDone().CreatedAt):MM-dd HH':'mm}");
        Assert.Equal(runs, startTimes.Reverse());
        Assert.All(jobs, job => Assert.Equal(job.CreatedAt - (2 * UnixTime.Day), job.ToTime));
    }

    [Fact]
    public void RunsMissedWhileTheServerWasOffAreMadeUpByOne()
    {
        using var backend = new Backend(Backend.Sqlite);
        (int Day, int JobsSoFar)[] restarts = [(0, 0), (0, 0), (5, 1), (5, 1), (4, 1)];
        foreach (var (day, jobs) in restarts)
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
        rig.SendAround(Midnight);
        var readings = rig.Readings();
        var frames = rig.Frames();
        var othersSteps = 0;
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

    [Fact]
    public void AScheduleWhoseSavedTimeIsUnreadableStartsAgainFromNow()
    {
        using var rig = new Rig(archive: Nightly);
        rig.Store.Settings.Set("archiveScheduleServedTo", "last Tuesday");

        rig.JobRunner.RunDueJobs(CancellationToken.None);
        rig.Clock.Advance(TimeSpan.FromDays(1));
        rig.JobRunner.RunDueJobs(CancellationToken.None);

        Assert.True(Assert.Single(rig.Store.Jobs.Newest(10)).AssertDone().Scheduled);
    }
}
