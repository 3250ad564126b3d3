using Saito.Pipeline.Monitoring;
using Saito.Storage;

namespace Saito.Pipeline.Jobs;

public sealed class StorageMetrics(StorageWatch watch, StorageHealth health) : IMetricSource
{
    public IEnumerable<Metric> Read()
    {
        yield return Metric.Gauge(
            "saito_storage_warnings",
            "Failed archive jobs, a missing archive, and volumes or databases that are nearly full.",
            health.Problems().Count()
        );
        foreach (var space in watch.Latest.Spaces)
        {
            foreach (var metric in MetricsOf(space))
            {
                yield return metric.WithLabel("place", space.Name);
            }
        }
    }

    private static IEnumerable<Metric> MetricsOf(Space space)
    {
        yield return Metric.Gauge(
            "saito_free_bytes",
            "Room left on a volume, or below the database's size limit.",
            space.FreeBytes
        );
        yield return Metric.Gauge(
            "saito_capacity_bytes",
            "The size of a volume, or the database's size limit.",
            space.TotalBytes
        );
        if (space.SyncMilliseconds is { } milliseconds)
        {
            yield return Metric.Gauge(
                "saito_sync_seconds",
                "How long a small write takes to reach a volume's drive.",
                milliseconds / 1000
            );
        }
    }
}
