using System.Collections.Concurrent;
using Saito.Pipeline.Monitoring;

namespace Saito.Pipeline.Background;

/// <summary>Reports the periodic tasks whose last run failed, or whose present run does not end.</summary>
public sealed class PeriodicTaskHealth(TimeProvider clock) : IHealthCheck
{
    private const int StuckAfterMinutes = 2;

    private readonly ConcurrentDictionary<string, long> _runningSince = [];
    private readonly ConcurrentDictionary<string, string> _failures = [];

    public string Part => "Background tasks";

    public void RunStarted(string task) => _runningSince[task] = clock.GetTimestamp();

    /// <param name="task">The task's name.</param>
    /// <param name="problem">Why the run failed, or null if it worked.</param>
    public void RunEnded(string task, string? problem)
    {
        _runningSince.TryRemove(task, out _);
        if (problem is null)
        {
            _failures.TryRemove(task, out _);
        }
        else
        {
            _failures[task] = problem;
        }
    }

    public IEnumerable<HealthProblem> Problems()
    {
        // An unavailable database fails many tasks for one reason, which is said once.
        foreach (var tasks in _failures.GroupBy(failure => failure.Value, failure => failure.Key))
        {
            yield return HealthProblem.Fault($"Failing, and being tried again: {NamesOf(tasks)}. {tasks.Key}");
        }

        var stuck = _runningSince
            .Where(run => clock.GetElapsedTime(run.Value).TotalMinutes >= StuckAfterMinutes)
            .Select(run => run.Key)
            .ToList();
        if (stuck.Count > 0)
        {
            yield return HealthProblem.Warning(
                $"Still not finished after {StuckAfterMinutes} minutes: {NamesOf(stuck)}. "
                    + "Check that the database, the drives and the mail server answer."
            );
        }
    }

    private static string NamesOf(IEnumerable<string> tasks) => string.Join(", ", tasks.Order(StringComparer.Ordinal));
}
