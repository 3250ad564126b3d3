using Microsoft.Extensions.Logging;
using Saito.Pipeline.Archiving;
using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Storage.Database;

namespace Saito.Pipeline.Jobs;

public sealed record StorageState(List<Space> Spaces, List<string> Warnings);

/// <summary>
/// Watches for what will cost readings later: a volume that is filling up, a missing archive or a failed job. It logs
/// each warning once a day until its cause is gone.
/// </summary>
public sealed partial class StorageWatch(
    Store store,
    ArchiveOptions options,
    string dataFolder,
    TimeProvider clock,
    ILogger<StorageWatch> log
)
{
    private const int ProbeSyncs = 3;
    private const int ProbeBytes = 4096;

    private static readonly JobKind[] WatchedJobs = [JobKind.Archive, JobKind.Verify, JobKind.Erase, JobKind.Reconcile];
    private static readonly TimeSpan CheckPeriod = TimeSpan.FromMinutes(5);
    private static readonly TimeSpan ReminderPeriod = TimeSpan.FromDays(1);

    private Dictionary<string, long> _loggedAt = [];
    private long _checkedAt;
    private volatile bool _isCheckWanted = true;
    private volatile StorageState _latest = new([], []);

    public StorageState Latest => _latest;

    public StorageState Check()
    {
        var folder = new ArchiveFolder(options.Folder);
        List<Space> spaces = [Probe("the data volume", dataFolder)];
        List<string> warnings = [];
        try
        {
            folder.EnsurePresent();
            spaces.Add(Probe("the archive volume", folder.Root));
            warnings.AddRange(MissingFileWarnings(folder));
        }
        catch (IOException error)
        {
            warnings.Add(error.Message);
        }

        spaces.AddRange(store.Spaces());
        warnings.AddRange(spaces.Where(space => space.IsLow).Select(LowSpaceWarning));
        warnings.AddRange(FailedJobWarnings());

        var state = new StorageState(spaces, warnings);
        _latest = state;
        return state;
    }

    public void CheckSoon() => _isCheckWanted = true;

    /// <summary>Checks every few minutes, or when asked to, and logs each warning once a day. For one thread.</summary>
    public void CheckIfDue()
    {
        var isDue = _isCheckWanted || clock.GetElapsedTime(_checkedAt) >= CheckPeriod;
        if (!isDue || !store.IsPrepared)
        {
            return;
        }

        _isCheckWanted = false;
        _checkedAt = clock.GetTimestamp();
        var warnings = Check().Warnings;

        // A warning that is removed from here is logged again: tomorrow, or as soon as its cause returns.
        _loggedAt = _loggedAt
            .Where(logged => warnings.Contains(logged.Key) && clock.GetElapsedTime(logged.Value) < ReminderPeriod)
            .ToDictionary();
        foreach (var warning in warnings)
        {
            if (_loggedAt.TryAdd(warning, clock.GetTimestamp()))
            {
                LogWarning(log, warning);
            }
        }
    }

    private static string LowSpaceWarning(Space space) =>
        $"Less than a fifth of {space.Name} is free. Make room there, or archive sooner with --archive-after-days, "
        + "or keep less with --archive-table-days.";

    private IEnumerable<string> MissingFileWarnings(ArchiveFolder folder)
    {
        var indexed = store.Parts.All().Select(part => part.Name);
        var missing = indexed.Except(folder.PartsWithData(TimeRange.All)).ToList();
        if (missing.Count > 0)
        {
            yield return $"{missing.Count} of the archive's text files are missing, the first being {missing[0]}. "
                + "Put them back from a backup, or give them up with \"saito archive salvage\".";
        }
    }

    private IEnumerable<string> FailedJobWarnings()
    {
        foreach (var kind in WatchedJobs)
        {
            var job = store.Jobs.LastEnded(kind);
            if (job?.State == JobState.Failed)
            {
                var firstProblem = job.Problem?.Split('\n')[0];
                yield return $"{job.Kind} job {job.Id} failed, and none has succeeded since. {firstProblem}";
            }
        }
    }

    /// <summary>A volume's free space, and the median time that it takes to sync a small write.</summary>
    private Space Probe(string name, string folder)
    {
        var space = Disk.SpaceOf(name, folder);
        try
        {
            using var file = new FileStream(
                Path.Combine(folder, $"probe-{Guid.NewGuid():N}.tmp"),
                FileMode.CreateNew,
                FileAccess.Write,
                FileShare.None,
                bufferSize: 0,
                FileOptions.DeleteOnClose
            );
            var milliseconds = new double[ProbeSyncs];
            for (var i = 0; i < ProbeSyncs; i++)
            {
                var start = clock.GetTimestamp();
                RandomAccess.Write(file.SafeFileHandle, new byte[ProbeBytes], 0);
                Disk.Sync(file.SafeFileHandle);
                milliseconds[i] = clock.GetElapsedTime(start).TotalMilliseconds;
            }

            Array.Sort(milliseconds);
            return space with { SyncMilliseconds = milliseconds[ProbeSyncs / 2] };
        }
        catch (Exception error) when (Disk.IsFailure(error))
        {
            // A full disk still has a size to report.
            return space;
        }
    }

    [LoggerMessage(LogLevel.Warning, "{Warning}")]
    private static partial void LogWarning(ILogger log, string warning);
}
