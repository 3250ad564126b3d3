namespace Saito.Server.Mqtt;

/// <summary>
/// Lets connections wait for a sync of the journal for a limited time. All that wait for the same sync share one timer,
/// as a timer for each would slow every acknowledgement. Any thread may use it.
/// </summary>
internal sealed class SyncWaiter
{
    private static readonly TimeSpan LongestWait = TimeSpan.FromSeconds(1);

    private volatile SharedWait _latest = new(Task.CompletedTask, Task.CompletedTask);

    /// <summary>Ends with <paramref name="synced"/>, or fails within a second.</summary>
    public Task WaitBrieflyAsync(Task synced)
    {
        var latest = _latest;
        if (latest.Synced != synced || latest.Limited.IsCompleted)
        {
            latest = new SharedWait(synced, synced.WaitAsync(LongestWait));
            _latest = latest;
        }

        return latest.Limited;
    }

    private sealed record SharedWait(Task Synced, Task Limited);
}
