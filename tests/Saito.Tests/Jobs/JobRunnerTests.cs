using Saito.Pipeline;
using Saito.Pipeline.Archiving;
using Saito.Pipeline.Jobs;
using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Tests.Archiving;
using Saito.Tests.Erasing;
using static Saito.Tests.Archiving.ArchiveHelpers;

namespace Saito.Tests.Jobs;

public sealed class JobRunnerTests
{
    private readonly InvalidOperationException _bug = new("A bug.");
    private readonly RecordingLog<JobRunner> _log = new();

    [Fact]
    public void AnUnexpectedExceptionFailsItsJobAndIsLoggedWithItsStackTrace()
    {
        using var pipeline = new TestPipeline();
        pipeline.SendAround(Midnight);
        pipeline.Settle();
        using var runner = new JobRunner(pipeline.Store, pipeline.Journal, pipeline.Archive, pipeline.Clock, _log);
        runner.AfterStep = _ => throw _bug;
        var queued = runner.Queue(JobKind.Archive, TimeRange.All);

        runner.RunDueJobs(CancellationToken.None);

        var job = pipeline.Store.Jobs.Find(queued.Id)!;
        Assert.Equal(JobState.Failed, job.State);
        Assert.Contains(_bug.Message, job.Problem, StringComparison.Ordinal);
        Assert.Contains(_log.Entries, entry => entry.Error == _bug);
    }

    [Fact]
    public void TheNextJobFinishesWhatAnUnexpectedExceptionLeft()
    {
        using var pipeline = new TestPipeline();
        pipeline.SendAround(Midnight);
        var readings = pipeline.Readings();
        var frames = pipeline.Frames();
        pipeline.AtStep(JobStep.ManifestWritten, occurrence: 1, () => throw _bug);
        Assert.Equal(JobState.Failed, pipeline.RunJob().State);

        pipeline.RunJob().AssertDone();

        pipeline.AssertAllArchived(readings, frames);
    }

    [Fact]
    public void AnErasureThatAnUnexpectedExceptionStoppedIsTriedAgainAnHourLater()
    {
        using var school = new TestSchool();
        school.Wear(Midnight);
        var (readings, _) = school.Pipeline.Without(Midnight);
        school.Pipeline.AtStep(JobStep.HotRowsDeleted, occurrence: 1, () => throw _bug);
        Assert.Equal(JobState.Failed, school.Erase().State);

        school.Pass(minutes: 61);
        school.Pipeline.JobRunner.RunDueJobs(CancellationToken.None);

        Assert.Equal(readings, school.Pipeline.Readings());
    }

    [Fact]
    public async Task AnExceptionBetweenJobsDoesNotEndTheJobThread()
    {
        using var pipeline = new TestPipeline();
        using var runner = new JobRunner(pipeline.Store, pipeline.Journal, pipeline.Archive, pipeline.Clock, _log);
        using var stop = new CancellationTokenSource();
        runner.JobEnded += () => throw _bug;
        runner.Queue(JobKind.Verify, TimeRange.All);
        var second = runner.Queue(JobKind.Verify, TimeRange.All);

        var thread = DedicatedThread.Run(() => runner.Run(stop.Token));
        await Wait.UntilAsync(() => thread.IsCompleted || pipeline.Store.Jobs.Next() is null);
        await stop.CancelAsync();
        await thread;

        pipeline.Store.Jobs.Find(second.Id)!.AssertDone();
        Assert.Contains(_log.Entries, entry => entry.Error == _bug);
    }

    [Fact]
    public void AnUnreadableTimeOfTheLastErasureDoesNotHoldUpJobs()
    {
        using var pipeline = new TestPipeline();
        pipeline.Store.Settings.Set("erasedAt", "last Tuesday");

        pipeline.RunJob().AssertDone();
    }

    [Fact]
    public void AJobThatHasEndedCannotBeCancelled()
    {
        using var pipeline = new TestPipeline();
        var job = pipeline.JobRunner.Queue(JobKind.Archive, TimeRange.All);
        Assert.True(pipeline.Store.Jobs.TryCancel(job.Id, TestPipeline.Now));

        Assert.False(pipeline.Store.Jobs.TryCancel(job.Id, TestPipeline.Now));
    }
}
