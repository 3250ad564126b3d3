using Microsoft.Extensions.Logging;
using Saito.Pipeline.Archiving;
using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Storage.Database;

namespace Saito.Pipeline.Jobs;

public sealed record StorageState(List<Space> Spaces, List<string> Warnings);

/// <summary>Watches for what will cost readings later: something filling up, a missing archive, a failed job. It says so daily until that ends.</summary>
public sealed partial class StorageWatch(
    Store store,
    ArchiveOptions options,
    string dataFolder,
    TimeProvider clock,
    ILogger<StorageWatch> log
)
{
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
            if (
                store.Parts.All().Select(part => part.Name).Except(folder.PartsWithData(TimeRange.All)).ToList()
                is [var first, ..] missing
            )
            {
                warnings.Add(
                    $"{missing.Count} of the archive's text files are missing, the first being {first}. Put them back from a backup, or give them up with \"saito archive salvage\"."
                );
            }
        }
        catch (IOException error)
        {
            warnings.Add(error.Message);
        }

        spaces.AddRange(store.Spaces());
        warnings.AddRange(
            spaces
                .Where(space => space.IsLow)
                .Select(space =>
                    $"Less than a fifth of {space.Name} is free. Make room there, or archive sooner with --archive-after-days, or keep less with --archive-table-days."
                )
        );
        warnings.AddRange(
            new[] { JobKind.Archive, JobKind.Verify, JobKind.Erase, JobKind.Reconcile }
                .Select(store.Jobs.LastEnded)
                .Where(job => job?.State == JobState.Failed)
                .Select(job =>
                    $"{job!.Kind} job {job.Id} failed, and none has succeeded since. {job.Problem?.Split('\n')[0]}"
                )
        );
        return _latest = new StorageState(spaces, warnings);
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
            var times = Enumerable
                .Range(0, 3)
                .Select(_ =>
                {
                    var start = clock.GetTimestamp();
                    RandomAccess.Write(file.SafeFileHandle, new byte[4096], 0);
                    Disk.Sync(file.SafeFileHandle);
                    return clock.GetElapsedTime(start).TotalMilliseconds;
                });
            return space with { SyncMilliseconds = times.Order().ElementAt(1) };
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
