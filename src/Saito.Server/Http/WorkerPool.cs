using System.Collections.Concurrent;
using System.Threading.RateLimiting;
using Saito.Storage;

namespace Saito.Server.Http;

/// <summary>
/// A fixed number of threads for calls that block. They are not the .NET thread pool's, because that carries the
/// acknowledgements. A call that finds the queue full, or waits in it for too long, is refused.
/// </summary>
internal sealed class WorkerPool(string name, int threads, TimeSpan longestWait, TimeProvider clock) : IDisposable
{
    public const int QueueLimit = 2_000;

    private readonly ConcurrencyLimiter _permits = new(new() { PermitLimit = threads, QueueLimit = QueueLimit });

    // Holds only calls that have a permit, so there is a thread for each.
    private readonly BlockingCollection<Task> _admitted = [];
    private readonly Lock _counting = new();
    private int _runningCalls;
    private int _startedThreads;

    /// <summary>Cancelling takes a call out of the queue. One that has begun runs to its end.</summary>
    public async Task<T> RunAsync<T>(Func<T> call, CancellationToken cancel)
    {
        using var permit = await WaitForPermitAsync(cancel);
        var task = new Task<T>(call, TaskCreationOptions.RunContinuationsAsynchronously);
        BeginCall();
        try
        {
            _admitted.Add(task, CancellationToken.None);
            return await task;
        }
        finally
        {
            EndCall();
        }
    }

    /// <summary>Lets the threads end, and does not wait for one that a database is holding.</summary>
    public void Dispose()
    {
        _permits.Dispose();
        _admitted.CompleteAdding();
    }

    private async Task<RateLimitLease> WaitForPermitAsync(CancellationToken cancel)
    {
        using var timeout = new CancellationTokenSource(longestWait, clock);
        using var either = CancellationTokenSource.CreateLinkedTokenSource(cancel, timeout.Token);
        try
        {
            var permit = await _permits.AcquireAsync(1, either.Token);
            return permit.IsAcquired ? permit : throw TooBusy();
        }
        catch (OperationCanceledException) when (!cancel.IsCancellationRequested)
        {
            throw TooBusy();
        }
    }

    private static StoreException TooBusy() =>
        new(StoreFault.Unavailable, "The database is too busy to answer. Try again.");

    /// <summary>Threads start as they are first needed, so a quiet server has few.</summary>
    private void BeginCall()
    {
        lock (_counting)
        {
            _runningCalls++;
            if (_runningCalls > _startedThreads)
            {
                // UnsafeStart keeps the thread from holding on to the context of the request that started it.
                new Thread(RunCalls) { Name = name, IsBackground = true }.UnsafeStart();
                _startedThreads++;
            }
        }
    }

    private void EndCall()
    {
        lock (_counting)
        {
            _runningCalls--;
        }
    }

    private void RunCalls()
    {
        foreach (var task in _admitted.GetConsumingEnumerable())
        {
            task.RunSynchronously(TaskScheduler.Default);
        }
    }
}
