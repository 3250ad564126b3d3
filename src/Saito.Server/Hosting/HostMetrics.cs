using Saito.Pipeline.Monitoring;

namespace Saito.Server.Hosting;

internal sealed class HostMetrics(Listeners listeners) : IMetricSource
{
    private static readonly string Version = typeof(HostMetrics).Assembly.GetName().Version!.ToString(3);

    public IEnumerable<Metric> Read() =>
        [
            Metric.Gauge("saito_build_info", "1, with the version as a label.", 1).WithLabel("version", Version),
            Metric.Gauge(
                "saito_certificate_expiry_timestamp_seconds",
                "When the TLS certificate expires, or 0 without TLS.",
                listeners.CertificateExpiry?.ToUnixTimeSeconds() ?? 0
            ),
        ];
}
