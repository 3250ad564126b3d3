using Saito.Pipeline.Monitoring;

namespace Saito.Pipeline.Writing;

public sealed class WriterMetrics(ReadingWriter writer, DatabaseHealth health) : IMetricSource
{
    public IEnumerable<Metric> Read() =>
        [
            Metric.Counter("saito_readings_received_total", "Readings synced to the journal.", writer.Counts.Received),
            Metric.Counter("saito_readings_stored_total", "Readings committed to the database.", writer.Counts.Stored),
            Metric.Counter(
                "saito_readings_duplicate_total",
                "Readings that were already stored.",
                writer.Counts.Duplicates
            ),
            Metric.Counter("saito_readings_rejected_total", "Values that were set aside.", writer.Counts.Rejected),
            Metric.Gauge(
                "saito_readings_waiting",
                "Readings in the journal and not yet in the database.",
                writer.Counts.Waiting
            ),
            Metric.Counter(
                "saito_flushes_urgent_total",
                "Batches written because they were full.",
                writer.UrgentFlushes
            ),
            Metric.Counter("saito_flushes_normal_total", "Batches written after a delay.", writer.NormalFlushes),
            Metric.Flag("saito_database_failing", "1 while the database takes no readings.", health.Problems().Any()),
        ];
}
