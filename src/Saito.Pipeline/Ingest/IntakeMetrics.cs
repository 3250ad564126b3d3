using Saito.Pipeline.Devices;
using Saito.Pipeline.Monitoring;

namespace Saito.Pipeline.Ingest;

public sealed class IntakeMetrics(DeviceDirectory directory) : IMetricSource
{
    public IEnumerable<Metric> Read() =>
        [
            Metric.Counter(
                "saito_messages_chatter_total",
                "Status and discovery messages, which hold no readings.",
                directory.Skipped[SkipReason.Chatter]
            ),
            Metric.Counter(
                "saito_messages_retained_total",
                "Retained messages that the hub replayed.",
                directory.Skipped[SkipReason.Retained]
            ),
            Metric.Counter(
                "saito_messages_stranger_total",
                "Messages about Bluetooth devices that nobody added.",
                directory.Skipped[SkipReason.Stranger]
            ),
            Metric.Counter(
                "saito_values_repeated_total",
                "Values that a hub repeated from its cache, or that a second gateway also heard.",
                directory.Skipped[SkipReason.Repeat]
            ),
        ];
}
