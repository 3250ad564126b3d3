using Saito.Pipeline.Monitoring;

namespace Saito.Pipeline.Journal;

public sealed class JournalMetrics(JournalWriter journal, JournalOptions options, JournalHealth health) : IMetricSource
{
    public IEnumerable<Metric> Read() =>
        [
            Metric.Counter("saito_journal_syncs_total", "Group commits.", journal.Syncs),
            Metric.Gauge("saito_journal_bytes", "Size of the journal.", journal.SizeBytes),
            Metric.Gauge("saito_journal_cap_bytes", "The size at which devices have to wait.", options.CapBytes),
            Metric.Flag(
                "saito_journal_blocked",
                "1 while the journal is at its cap or its disk fails.",
                health.Problems().Any()
            ),
        ];
}
