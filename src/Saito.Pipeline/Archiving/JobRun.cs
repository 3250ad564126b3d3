using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Storage.Database;

namespace Saito.Pipeline.Archiving;

/// <summary>A running job's progress, problems and lock.</summary>
internal sealed class JobRun(
    Job job,
    Store store,
    IDistributedLock jobLock,
    JobThrottle throttle,
    TimeProvider clock,
    Action<JobStep>? afterStep,
    CancellationToken stop
)
{
    private static readonly TimeSpan ReportPeriod = TimeSpan.FromMilliseconds(250);

    private long _reportedAt = Environment.TickCount64;

    public Job Job { get; private set; } = job;

    public long Now => clock.UnixNow();

    /// <summary>What went wrong without stopping the job. Any of it fails the job at its end.</summary>
    public List<string> Problems { get; } = [];

    public void ReportProgress(long rowsDone, long rowsInAll)
    {
        Job = Job with { RowsDone = rowsDone, RowsInAll = Math.Max(rowsDone, rowsInAll) };
        Heartbeat();
    }

    /// <summary>For a job whose total is not known in advance. The rows that it has done stand in for it.</summary>
    public void ReportProgress(long rowsDone) => ReportProgress(rowsDone, rowsInAll: rowsDone);

    public void AddRowsDone(long rows) => ReportProgress(Job.RowsDone + rows, Job.RowsInAll);

    /// <summary>Marks a step after which the job must go straight on.</summary>
    public void MarkStep(JobStep step) => afterStep?.Invoke(step);

    /// <summary>Marks a step after which the job may pause or be cancelled.</summary>
    public void MarkStepAndHeartbeat(JobStep step)
    {
        MarkStep(step);
        Heartbeat();
    }

    /// <summary>
    /// Called wherever a job can safely stop. It pauses while devices are busy, and saves the progress now and then.
    /// </summary>
    /// <exception cref="OperationCanceledException">The job was cancelled, or the server is stopping.</exception>
    public void Heartbeat()
    {
        throttle.Pause(stop);
        stop.ThrowIfCancellationRequested();
        if (Environment.TickCount64 - _reportedAt >= ReportPeriod.TotalMilliseconds)
        {
            _reportedAt = Environment.TickCount64;
            store.Jobs.Save(Job);
            EnsureMayContinue();
        }
    }

    /// <summary>Waits until no backup is reading the archive, and keeps backups out until it is disposed.</summary>
    public IDisposable WaitForRewriteLock(ArchiveFolder folder)
    {
        while (true)
        {
            var rewriteLock = folder.TryLock(toRewrite: true);
            if (rewriteLock is not null)
            {
                return rewriteLock;
            }

            Heartbeat();
            stop.WaitHandle.WaitOne(ReportPeriod);
        }
    }

    /// <summary>Makes sure that no other server can be running the job, and that nobody has cancelled it.</summary>
    public void EnsureMayContinue()
    {
        jobLock.EnsureHeld();
        if (store.Jobs.Find(Job.Id)!.CancelAsked)
        {
            throw new OperationCanceledException();
        }
    }

    /// <summary>Runs a piece of the job. A missing or damaged file is noted, and does not stop other pieces.</summary>
    public bool TryOrNoteProblem(Action piece)
    {
        try
        {
            piece();
            return true;
        }
        catch (ArchiveException error)
        {
            Problems.Add(error.Message);
            return false;
        }
    }
}
