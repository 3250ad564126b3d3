using Saito.Pipeline.Monitoring;

namespace Saito.Pipeline.Jobs;

/// <summary>
/// Reports the failed jobs, missing files and full volumes that <see cref="StorageWatch"/> last found.
/// </summary>
public sealed class StorageHealth(StorageWatch watch) : IHealthCheck
{
    public string Part => "Storage";

    public IEnumerable<HealthProblem> Problems() => watch.Latest.Warnings.Select(HealthProblem.Warning);
}
