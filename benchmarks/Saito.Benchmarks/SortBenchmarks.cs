using BenchmarkDotNet.Attributes;
using Saito.Pipeline.Devices;
using Saito.Pipeline.Writing;
using Saito.Storage;
using Saito.Storage.Catalog;

namespace Saito.Benchmarks;

/// <summary>A batch from the order of arrival to the order of the key. Times are for one reading.</summary>
public class SortBenchmarks
{
    private const int Rows = 320_000;

    private readonly SampleBatch<double> _batch = new();
    private (Series Series, long Time, double Value)[] _arrivals = [];

    [Params(320, 32_000)]
    public int Series { get; set; }

    /// <summary>How many readings in a hundred swap places with another.</summary>
    [Params(0, 1, 100)]
    public int PercentLate { get; set; }

    [GlobalSetup]
    public void Setup()
    {
        var varied = new Varied();
        var directory = new DeviceDirectory();
        var all = Enumerable
            .Range(0, Series)
            .Select(index =>
            {
                var series = directory.Get(new SeriesName($"band-{index / 20}", $"sensor-{index % 20}"));
                series.Key = new SeriesKey(index / 20, index % 20);
                return series;
            })
            .ToArray();
        varied.Random.Shuffle(all);
        _arrivals =
        [
            .. Enumerable.Range(0, Rows).Select(row => (all[row % Series], varied.Time(row / Series), varied.Value())),
        ];
        foreach (var row in Enumerable.Range(0, Rows).Where(_ => varied.Random.Next(100) < PercentLate))
        {
            var other = varied.Random.Next(Rows);
            (_arrivals[row], _arrivals[other]) = (_arrivals[other], _arrivals[row]);
        }
    }

    [Benchmark(OperationsPerInvoke = Rows)]
    public void GatherAndSort()
    {
        foreach (var (series, time, value) in _arrivals)
        {
            _batch.Add(series, time, value);
        }

        Varied.Check(_batch.TakeSorted().Sum(run => run.Samples.Count), Rows);
    }
}
