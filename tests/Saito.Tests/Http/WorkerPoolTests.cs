using Microsoft.Extensions.Time.Testing;
using Saito.Server.Http;
using Saito.Storage;

namespace Saito.Tests.Http;

public sealed class WorkerPoolTests : IDisposable
{
    private const int Threads = 2;
    private static readonly TimeSpan LongestWait = TimeSpan.FromSeconds(20);

    private readonly FakeTimeProvider _clock = new();
    private readonly TaskCompletionSource _databaseAnswers = new();
    private readonly WorkerPool _pool;

    public WorkerPoolTests() => _pool = new WorkerPool("Test", Threads, LongestWait, _clock);

    public void Dispose()
    {
        _databaseAnswers.TrySetResult();
        _pool.Dispose();
    }

    [Fact]
    public async Task ManyCallsShareAFewThreadsThatAreNotTheThreadPools()
    {
        var calls = Enumerable.Range(0, 200).Select(_ => _pool.RunAsync(() => Thread.CurrentThread, default));

        var threads = (await Task.WhenAll(calls)).Distinct().ToList();

        Assert.InRange(threads.Count, 1, Threads);
        Assert.DoesNotContain(threads, thread => thread.IsThreadPoolThread);
    }

    [Fact]
    public async Task ACallThatFailsGivesItsThreadBack()
    {
        for (var i = 0; i <= Threads; i++)
        {
            await Assert.ThrowsAsync<IOException>(() => _pool.RunAsync<int>(() => throw new IOException(), default));
        }

        Assert.Equal(7, await _pool.RunAsync(() => 7, default));
    }

    [Fact]
    public async Task ACallThatWaitsTooLongIsRefused()
    {
        Hang(Threads);
        var waiting = _pool.RunAsync(() => 7, default);

        _clock.Advance(LongestWait);

        await Assert.ThrowsAsync<StoreException>(() => waiting);
    }

    [Fact]
    public async Task ACallThatFindsTheQueueFullIsRefusedAtOnce()
    {
        Hang(Threads + WorkerPool.QueueLimit);

        await Assert.ThrowsAsync<StoreException>(() => _pool.RunAsync(() => 7, default));
    }

    [Fact]
    public async Task ACancelledCallLeavesTheQueue()
    {
        using var closedTab = new CancellationTokenSource();
        Hang(Threads);
        var waiting = _pool.RunAsync(() => 7, closedTab.Token);

        await closedTab.CancelAsync();

        await Assert.ThrowsAnyAsync<OperationCanceledException>(() => waiting);
    }

    private void Hang(int calls)
    {
        for (var i = 0; i < calls; i++)
        {
            _ = _pool.RunAsync(() => _databaseAnswers.Task.Wait(Timeout.Infinite), default);
        }
    }
}
