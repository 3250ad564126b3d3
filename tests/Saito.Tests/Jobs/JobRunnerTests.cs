using Saito.Pipeline;
using Saito.Pipeline.Archiving;
using Saito.Pipeline.Jobs;
using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Tests.Archiving;
using Saito.Tests.Classroom;
using Saito.Tests.Erasing;
using static Saito.Tests.Archiving.ArchiveRig;

namespace Saito.Tests.Jobs;

public sealed class JobRunnerTests
{
    private readonly InvalidOperationException _bug = new("A bug.");
    private readonly RecordingLog<JobRunner> _log = new();

    [Fact]
    public void AnUnexpectedExceptionFailsItsJobAndIsLoggedWithItsStackTrace()
    {
        using var rig = new Rig();
        rig.SendAround(Midnight);
        rig.Settle();
        using var runner = new JobRunner(rig.Store, rig.Journal, rig.Archive, rig.Clock, _log);
        runner.AfterStep = _ => throw _bug;
        var queued = runner.Queue(JobKind.Archive, TimeRange.All);

        runner.RunDueJobs(CancellationToken.None);

        var job = rig.Store.Jobs.Find(queued.Id)!;
        Assert.Equal(JobState.Failed, job.State);
        Assert.Contains(_bug.Message, job.Problem, StringComparison.Ordinal);
        Assert.Contains(_log.Entries, entry => entry.Error == _bug);
    }

    [Fact]
    public void TheNextJobFinishesWhatAnUnexpectedExceptionLeft()
    {
        using var rig = new Rig();
        rig.SendAround(Midnight);
        var readings = rig.Readings();
        var frames = rig.Frames();
        rig.AtStep(JobStep.ManifestWritten, occurrence: 1, () => throw _bug);
        Assert.Equal(JobState.Failed, rig.RunJob().State);

        rig.RunJob().AssertDone();

        rig.AssertAllArchived(readings, frames);
    }

    [Fact]
    public void AnErasureThatAnUnexpectedExceptionStoppedIsTriedAgainAnHourLater()
    {
        using var school = new SchoolRig();
        school.Wear(Midnight);
        var (readings, _) = school.Rig.Without(Midnight);
        school.Rig.AtStep(JobStep.HotRowsDeleted, occurrence: 1, () => throw _bug);
        Assert.Equal(JobState.Failed, school.Erase().State);

        school.Pass(minutes: 61);
        school.Rig.JobRunner.RunDueJobs(CancellationToken.None);

        Assert.Equal(readings, school.Rig.Readings());
    }

    [Fact]
    public async Task AnExceptionBetweenJobsDoesNotEndTheJobThread()
    {
        using var rig = new Rig();
        using var runner = new JobRunner(rig.Store, rig.Journal, rig.Archive, rig.Clock, _log);
        using var stop = new CancellationTokenSource();
        runner.JobEnded += () => throw _bug;
        runner.Queue(JobKind.Verify, TimeRange.All);
        var second = runner.Queue(JobKind.Verify, TimeRange.All);

        var thread = Blocking.Run(() => runner.Run(stop.Token));
        await Wait.UntilAsync(() => thread.IsCompleted || rig.Store.Jobs.Next() is null);
        await stop.CancelAsync();
        await thread;

        rig.Store.Jobs.Find(second.Id)!.AssertDone();
        Assert.Contains(_log.Entries, entry => entry.Error == _bug);
    }

    [Fact]
    public void AnUnreadableTimeOfTheLastErasureDoesNotHoldUpJobs()
    {
        using var rig = new Rig();
        rig.Store.Settings.Set("erasedAt", "last Tuesday");

        rig.RunJob().AssertDone();
    }

    [Fact]
    public void AJobThatHasEndedCannotBeCancelled()
    {
        using var rig = new Rig();
        var job = rig.JobRunner.Queue(JobKind.Archive, TimeRange.All);
        Assert.True(rig.Store.Jobs.TryCancel(job.Id, Rig.Now));

        Assert.False(rig.Store.Jobs.TryCancel(job.Id, Rig.Now));
    }
}
