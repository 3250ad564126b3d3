using Microsoft.Extensions.Logging;
using Saito.Storage;

namespace Saito.Pipeline;

/// <summary>
/// Paces the retries of one thread's work, and logs its failure once a minute rather than once a try.
/// </summary>
public sealed partial class RetryPolicy(string work, TimeProvider clock, ILogger log)
{
    // Keeps the shift from overflowing. LongestDelay is reached long before.
    private const int MaxDoublings = 16;

    private static readonly TimeSpan FirstDelay = TimeSpan.FromMilliseconds(50);
    private static readonly TimeSpan LongestDelay = TimeSpan.FromSeconds(3);
    private static readonly TimeSpan ReminderPeriod = TimeSpan.FromMinutes(1);

    private volatile string? _problem;
    private int _failures;
    private long _loggedAt;

    /// <summary>Why the work is failing, or null while it is not. Any thread may read this.</summary>
    public string? Problem => _problem;

    /// <summary>Whether an exception comes from the database or a disk, rather than from a bug.</summary>
    public static bool IsStorageFailure(Exception error) => error is StoreException || Disk.IsFailure(error);

    /// <summary>Notes a failure and returns how long to wait before the next try.</summary>
    public TimeSpan Failed(Exception error)
    {
        _problem = error.Message;
        _failures++;
        if (_failures == 1 || clock.GetElapsedTime(_loggedAt) >= ReminderPeriod)
        {
            _loggedAt = clock.GetTimestamp();

            // An error from the database or a disk explains itself. Any other may be a bug, and needs its stack trace.
            var isExplained = IsStorageFailure(error);
            LogFailing(log, work, _failures, error.Message, isExplained ? null : error);
        }

        var doublings = Math.Min(_failures - 1, MaxDoublings);
        return TimeSpan.FromTicks(Math.Min(LongestDelay.Ticks, FirstDelay.Ticks << doublings));
    }

    public void Succeeded()
    {
        if (_failures > 0)
        {
            LogRecovered(log, work, _failures);
            _failures = 0;
            _problem = null;
        }
    }

    [LoggerMessage(LogLevel.Error, "{Work} is failing (try {Tries}) and will be tried again. {Problem}")]
    private static partial void LogFailing(ILogger log, string work, int tries, string problem, Exception? error);

    [LoggerMessage(LogLevel.Information, "{Work} works again after {Tries} failed tries.")]
    private static partial void LogRecovered(ILogger log, string work, int tries);
}
