using Microsoft.Extensions.Logging;
using Saito.Pipeline.Archiving;
using Saito.Pipeline.Erasing;
using Saito.Pipeline.Journal;
using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Storage.Database;
using Saito.Storage.School;

namespace Saito.Pipeline.Jobs;

/// <summary>Runs the queue of archive jobs, one at a time among all servers on the database. Its calls block.</summary>
public sealed partial class JobRunner(
    Store store,
    JournalWriter journal,
    ArchiveOptions options,
    TimeProvider clock,
    ILogger<JobRunner> log
) : IDisposable
{
    private const string FolderSetting = "archiveFolder";
    private const int ReportedProblems = 100;
    private static readonly TimeSpan PollPeriod = TimeSpan.FromSeconds(5);
    private static readonly TimeSpan ErasureRetryPeriod = TimeSpan.FromHours(1);

    private readonly ArchiveSchedule _schedule = new(store, options, clock);
    private readonly RetryPolicy _retry = new("Running archive jobs", clock, log);
    private readonly SemaphoreSlim _wake = new(0);
    private readonly JournalResidue _residue = new(store, journal);
    private long? _erasureFailedAt;

    public event Action? JobEnded;

    public ArchiveFolder Folder { get; } = new(options.Folder);

    /// <summary>Lets a test stop a job at each step.</summary>
    internal Action<JobStep>? AfterStep { get; set; }

    public DateTimeOffset? NextRun() => _schedule.Next();

    public ArchivePreview Preview(TimeRange range, CancellationToken cancel) =>
        ArchivePlan.Of(store, range, cancel.ThrowIfCancellationRequested).Preview(store);

    public Job Queue(JobKind kind, TimeRange range)
    {
        var job = store.Jobs.Add(
            new Job
            {
                Kind = kind,
                FromTime = range.From,
                ToTime = range.To,
                CreatedAt = clock.UnixNow(),
            }
        );
        _wake.Release();
        return job;
    }

    public void Run(CancellationToken stop)
    {
        try
        {
            while (true)
            {
                try
                {
                    RunDueJobs(stop);
                    _retry.Succeeded();
                }
                catch (Exception error) when (error is StoreException || Disk.IsFailure(error))
                {
                    _retry.Failed(error);
                }

                _wake.Wait(PollPeriod, stop);
            }
        }
        catch (OperationCanceledException) when (stop.IsCancellationRequested)
        {
            // A job that was running stays so, and goes on at the next start.
        }
    }

    /// <summary>
    /// Makes the archive folder, but only for a database that has archived nothing and has not been given this folder before.
    /// In any other case, a folder that is not there is a disk that is not mounted.
    /// </summary>
    public void ClaimFolder()
    {
        if (store.Settings.Get(FolderSetting) != Folder.Root && (Folder.IsPresent || store.Parts.All().Count == 0))
        {
            if (!Folder.IsPresent)
            {
                Folder.Create();
            }

            // A server that was killed may have left the marker unsynced.
            Disk.SyncFolder(Folder.Root);
            store.Settings.Set(FolderSetting, Folder.Root);
        }
    }

    public void Dispose() => _wake.Dispose();

    internal void RunDueJobs(CancellationToken stop)
    {
        _residue.Follow();
        if (
            !_schedule.NeedsServing()
            && store.Jobs.Next() is null
            && !File.Exists(Folder.RestoredFlag)
            && !IsErasureLeft()
        )
        {
            return;
        }

        using var turn = store.Jobs.TryLock();
        if (turn is null)
        {
            return;
        }

        if (File.Exists(Folder.RestoredFlag))
        {
            Queue(JobKind.Reconcile, TimeRange.All);
            File.Delete(Folder.RestoredFlag);
        }

        if (store.Jobs.Next() is null && IsErasureLeft())
        {
            Queue(JobKind.Erase, TimeRange.All);
        }

        _schedule.Serve();

        // With the turn in hand, a job marked as running is one whose server died.
        while (store.Jobs.Next() is { } job)
        {
            Run(
                new JobRun(
                    job with
                    {
                        State = JobState.Running,
                    },
                    store,
                    turn,
                    new JobThrottle(journal),
                    clock,
                    AfterStep,
                    stop
                ),
                turn,
                stop
            );
        }
    }

    /// <summary>Whether an erasure is to be tried again: its job failed, was cancelled, or was never queued because of a crash.</summary>
    private bool IsErasureLeft() =>
        (_erasureFailedAt is not { } failedAt || clock.GetElapsedTime(failedAt) >= ErasureRetryPeriod)
        && store.School.Newest<ErasureSpan>(nameof(ErasureSpan.Id), 0, long.MaxValue, limit: 1).Count > 0;

    private void Run(JobRun run, IDistributedLock turn, CancellationToken stop)
    {
        store.Jobs.Save(run.Job);
        var state = JobState.Done;
        try
        {
            run.EnsureWanted();
            ClaimFolder();
            new JobDispatcher(store, Folder, options, _residue, run, clock).Do();
        }
        catch (OperationCanceledException) when (!stop.IsCancellationRequested)
        {
            state = JobState.Cancelled;
        }
        catch (Exception error) when (error is StoreException || Disk.IsFailure(error))
        {
            run.Problems.Add(error.Message);
        }

        // If the database went away, this throws, and the job goes on when it is back.
        turn.EnsureHeld();
        var problem =
            run.Problems.Count == 0 ? null : string.Join('\n', run.Problems.Distinct().Take(ReportedProblems));
        var job = run.Job with
        {
            State = problem is null ? state : JobState.Failed,
            Problem = problem,
            FinishedAt = run.Now,
        };
        store.Jobs.Save(job);
        if (job.Kind == JobKind.Erase)
        {
            _erasureFailedAt = job.State == JobState.Done ? null : clock.GetTimestamp();
        }

        JobEnded?.Invoke();
        if (problem is null)
        {
            LogEnded(log, job.Kind, job.Id, job.State, job.RowsDone);
        }
        else
        {
            LogFailed(log, job.Kind, job.Id, run.Problems.Count, run.Problems[0]);
        }
    }

    [LoggerMessage(LogLevel.Information, "{Kind} job {Id} ended: {State}, {Rows} rows.")]
    private static partial void LogEnded(ILogger log, JobKind kind, long id, JobState state, long rows);

    [LoggerMessage(LogLevel.Error, "{Kind} job {Id} failed with {Count} problems. The first: {Problem}")]
    private static partial void LogFailed(ILogger log, JobKind kind, long id, int count, string problem);
}
