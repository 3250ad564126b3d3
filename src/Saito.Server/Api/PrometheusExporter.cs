using Prometheus;
using Saito.Pipeline.Monitoring;

namespace Saito.Server.Api;

/// <summary>Writes every stage's metrics, and those of .NET, as Prometheus text.</summary>
internal sealed class PrometheusExporter
{
    public const string ContentType = "text/plain; version=0.0.4; charset=utf-8";

    private readonly CollectorRegistry _registry;
    private readonly IEnumerable<IMetricSource> _sources;
    private readonly MetricFactory _factory;

    public PrometheusExporter(CollectorRegistry registry, IEnumerable<IMetricSource> sources)
    {
        _registry = registry;
        _sources = sources;
        _factory = Metrics.WithCustomRegistry(registry);
        DotNetStats.Register(registry);
    }

    public Task WriteAsync(Stream body, CancellationToken cancel)
    {
        foreach (var metric in _sources.SelectMany(source => source.Read()))
        {
            Update(metric);
        }

        return _registry.CollectAndExportAsTextAsync(body, cancel);
    }

    /// <summary>The factory makes a metric the first time, and returns the same one after that.</summary>
    private void Update(Metric metric)
    {
        string[] labelNames = metric.Label is null ? [] : [metric.Label.Value.Name];
        string[] labelValues = metric.Label is null ? [] : [metric.Label.Value.Value];
        if (metric.IsCounter)
        {
            _factory.CreateCounter(metric.Name, metric.Help, labelNames).WithLabels(labelValues).IncTo(metric.Value);
        }
        else
        {
            _factory.CreateGauge(metric.Name, metric.Help, labelNames).WithLabels(labelValues).Set(metric.Value);
        }
    }
}
