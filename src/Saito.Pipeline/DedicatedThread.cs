namespace Saito.Pipeline;

/// <summary>
/// Gives long-lived work that waits for a database or a disk a thread of its own. The thread pool carries the
/// acknowledgements, so a database that hangs must never hold its threads. A request's calls use the server's
/// bounded pools instead.
/// </summary>
public static class DedicatedThread
{
    public static Task Run(Action work) =>
        Task.Factory.StartNew(work, CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default);

    public static Task<T> Run<T>(Func<T> work) =>
        Task.Factory.StartNew(work, CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default);
}
