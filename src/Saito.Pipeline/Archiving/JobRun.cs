using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Storage.Database;

namespace Saito.Pipeline.Archiving;

/// <summary>The points of a job after which a crash leaves something new behind.</summary>
internal enum JobStep
{
    BlockWritten,
    TextVerified,
    ManifestWritten,
    TextNamed,
    Indexed,
    HotRowsDeleted,
    TableRowsLoaded,
    TableRowsDeleted,
    Purged,
}

/// <summary>A running job's progress, problems and lock.</summary>
internal sealed class JobRun(
    Job job,
    Store store,
    IDistributedLock turn,
    JobThrottle pace,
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

    public void Progress(long done, long all)
    {
        Job = Job with { RowsDone = done, RowsInAll = Math.Max(done, all) };
        Pulse();
    }

    /// <summary>Marks a step after which the job is not to stop.</summary>
    public void Passed(JobStep step) => afterStep?.Invoke(step);

    /// <summary>Marks a step after which the job may stop.</summary>
    public void Done(JobStep step)
    {
        Passed(step);
        Pulse();
    }

    /// <summary>Saves the progress now and then. Throws <see cref="OperationCanceledException"/> if the job is cancelled or the server stops.</summary>
    public void Pulse()
    {
        pace.Rest(stop);
        stop.ThrowIfCancellationRequested();
        if (Environment.TickCount64 - _reportedAt >= ReportPeriod.TotalMilliseconds)
        {
            _reportedAt = Environment.TickCount64;
            store.Jobs.Save(Job);
            EnsureWanted();
        }
    }

    /// <summary>Asks for something until it can be had.</summary>
    public T WaitFor<T>(Func<T?> attempt)
        where T : class
    {
        for (; ; stop.WaitHandle.WaitOne(ReportPeriod))
        {
            if (attempt() is { } result)
            {
                return result;
            }

            Pulse();
        }
    }

    /// <summary>Makes sure that no other server can be running the job, and that nobody has cancelled it.</summary>
    public void EnsureWanted()
    {
        turn.EnsureHeld();
        if (store.Jobs.Find(Job.Id)!.CancelAsked)
        {
            throw new OperationCanceledException();
        }
    }

    /// <summary>Runs a piece of the job whose failure on disk should not keep the other pieces from being done.</summary>
    public bool Try(Action piece)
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
