using Microsoft.Extensions.Logging;
using Saito.Storage;

namespace Saito.Pipeline;

/// <summary>Paces the retries of one thread's work, and logs its failure once a minute rather than once a try.</summary>
public sealed partial class RetryPolicy(string work, TimeProvider clock, ILogger log)
{
    private static readonly TimeSpan FirstDelay = TimeSpan.FromMilliseconds(50);
    private static readonly TimeSpan LongestDelay = TimeSpan.FromSeconds(3);
    private static readonly TimeSpan ReminderPeriod = TimeSpan.FromMinutes(1);

    private volatile string? _problem;
    private int _failures;
    private long _loggedAt;

    /// <summary>Why the work is failing, or null while it is not. Any thread may read this.</summary>
    public string? Problem => _problem;

    /// <summary>Notes a failure and returns how long to wait before the next try.</summary>
    public TimeSpan Failed(Exception error)
    {
        _problem = error.Message;
        if (_failures++ == 0 || clock.GetElapsedTime(_loggedAt) >= ReminderPeriod)
        {
            _loggedAt = clock.GetTimestamp();

            // A database's or a disk's message says all that there is to know. Anything else may be a fault in Saito.
            var isExplained = error is StoreException || Disk.IsFailure(error);
            LogFailing(log, work, _failures, error.Message, isExplained ? null : error);
        }

        return TimeSpan.FromTicks(Math.Min(LongestDelay.Ticks, FirstDelay.Ticks << Math.Min(_failures - 1, 16)));
    }

    public void Succeeded()
    {
        if (_failures > 0)
        {
            LogRecovered(log, work, _failures);
            (_failures, _problem) = (0, null);
        }
    }

    [LoggerMessage(LogLevel.Error, "{Work} is failing (try {Tries}) and will be tried again. {Problem}")]
    private static partial void LogFailing(ILogger log, string work, int tries, string problem, Exception? error);

    [LoggerMessage(LogLevel.Information, "{Work} works again after {Tries} failed tries.")]
    private static partial void LogRecovered(ILogger log, string work, int tries);
}
