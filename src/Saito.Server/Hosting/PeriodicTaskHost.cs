using Saito.Pipeline;
using Saito.Pipeline.Background;

namespace Saito.Server.Hosting;

/// <summary>Runs every <see cref="PeriodicTask"/> that a feature has registered.</summary>
internal sealed partial class PeriodicTaskHost(
    IEnumerable<PeriodicTask> tasks,
    Workers workers,
    PeriodicTaskHealth health,
    TimeProvider clock,
    ILogger<PeriodicTaskHost> log
) : IHostedService
{
    /// <summary>A database that hangs must not keep the server from stopping.</summary>
    private static readonly TimeSpan StopTime = TimeSpan.FromSeconds(5);

    public Task StartAsync(CancellationToken cancellationToken)
    {
        foreach (var task in tasks)
        {
            task.OnStart?.Invoke();
        }

        foreach (var task in tasks)
        {
            workers.Start(stop => task.Repeat(clock, log, health, stop));
        }

        return Task.CompletedTask;
    }

    public Task StopAsync(CancellationToken cancellationToken) =>
        Task.WhenAny(DedicatedThread.Run(RunLastSteps), Task.Delay(StopTime, clock, CancellationToken.None));

    private void RunLastSteps()
    {
        foreach (var task in tasks.Reverse())
        {
            try
            {
                task.OnStop?.Invoke();
            }
            catch (Exception error)
            {
                LogLastStepFailed(log, task.Name, error);
            }
        }
    }

    [LoggerMessage(LogLevel.Error, "{Task} failed while the server was stopping.")]
    private static partial void LogLastStepFailed(ILogger log, string task, Exception error);
}
