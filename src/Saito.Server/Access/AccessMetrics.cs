using Saito.Pipeline.Monitoring;

namespace Saito.Server.Access;

internal sealed class AccessMetrics(Accounts accounts) : IMetricSource
{
    public IEnumerable<Metric> Read() =>
        [
            Metric.Counter(
                "saito_staff_bad_sign_ins_total",
                "Sign-ins with a wrong name or password, or after too many tries.",
                accounts.BadSignIns
            ),
        ];
}
