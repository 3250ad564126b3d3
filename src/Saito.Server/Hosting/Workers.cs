using Saito.Pipeline;

namespace Saito.Server.Hosting;

/// <summary>
/// The server's long-running threads. If one of them dies the server stops, because one that
/// acknowledged readings and no longer stored them would look healthy for days.
/// </summary>
internal sealed partial class Workers(IHostApplicationLifetime lifetime, ILogger<Workers> log) : IDisposable
{
    private readonly CancellationTokenSource _stop = new();
    private readonly List<Task> _threads = [];

    public bool HasFailed { get; private set; }

    public void Start(Action<CancellationToken> work)
    {
        var stop = _stop.Token;
        _threads.Add(DedicatedThread.Run(() => RunOrStopServer(work, stop)));
    }

    /// <summary>False if a thread is still waiting for a database that hangs. Leaving it loses nothing.</summary>
    public async Task<bool> TryStopAsync(TimeSpan timeout)
    {
        await _stop.CancelAsync();
        var all = Task.WhenAll(_threads);
        await all.WaitAsync(timeout).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        return all.IsCompleted;
    }

    public void Dispose() => _stop.Cancel();

    private void RunOrStopServer(Action<CancellationToken> work, CancellationToken stop)
    {
        try
        {
            work(stop);
        }
        catch (Exception error) when (!stop.IsCancellationRequested)
        {
            LogFailed(log, error);
            HasFailed = true;
            lifetime.StopApplication();
        }
    }

    [LoggerMessage(
        LogLevel.Critical,
        "Saito is stopping after a fault. All that it acknowledged is in the journal or the database."
    )]
    private static partial void LogFailed(ILogger log, Exception error);
}
