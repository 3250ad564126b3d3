namespace Saito.Pipeline;

/// <summary>
/// Runs work that waits for a database or a disk on a thread of its own. The thread pool carries the
/// acknowledgements, so a database that hangs must never hold its threads.
/// </summary>
public static class Blocking
{
    public static Task Run(Action work) =>
        Task.Factory.StartNew(work, CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default);

    public static Task<T> Run<T>(Func<T> work) =>
        Task.Factory.StartNew(work, CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default);
}
