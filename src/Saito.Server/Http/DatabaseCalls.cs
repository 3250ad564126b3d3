using Saito.Pipeline;
using Saito.Pipeline.Writing;
using Saito.Storage;

namespace Saito.Server.Http;

/// <summary>Runs the requests' blocking calls off the thread pool, and only so many at once.</summary>
internal sealed class DatabaseCalls(ReadingWriter writer) : IDisposable
{
    private const int MostAtOnce = 16;
    private static readonly TimeSpan QueueTime = TimeSpan.FromSeconds(20);
    private static readonly TimeSpan CatchUpTime = TimeSpan.FromSeconds(3);

    private readonly SemaphoreSlim _turns = new(MostAtOnce);

    public async Task<T> RunAsync<T>(Func<T> call, CancellationToken cancel)
    {
        if (!await _turns.WaitAsync(QueueTime, cancel))
        {
            throw new StoreException(StoreFault.Unavailable, "The database is too busy to answer. Try again.");
        }

        try
        {
            return await Blocking.Run(call);
        }
        finally
        {
            _turns.Release();
        }
    }

    /// <summary>Lets a query see what was acknowledged before it, unless the database is far behind.</summary>
    public Task CatchUpAsync(CancellationToken cancel) => writer.CatchUpAsync(CatchUpTime, cancel);

    public void Dispose() => _turns.Dispose();
}
