namespace Saito.Pipeline.Monitoring;

/// <summary>
/// A stage's metrics. They are read from its own counts when scraped, so they cost ingestion nothing.
/// </summary>
public interface IMetricSource
{
    IEnumerable<Metric> Read();
}
