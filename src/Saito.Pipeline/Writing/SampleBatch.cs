using System.Runtime.InteropServices;
using Saito.Pipeline.Devices;
using Saito.Storage;
using Saito.Storage.Catalog;

namespace Saito.Pipeline.Writing;

/// <summary>Gathers samples in the order of their arrival, and hands them over in the order of the table's key.</summary>
internal sealed class SampleBatch<T>
{
    private readonly List<int> _seriesIndexes = [];
    private readonly List<Sample<T>> _arrived = [];
    private readonly List<Pending<T>> _runs = [];
    private Sample<T>[] _sorted = [];

    // By Series.Index. A run is used again, as one made for each batch would live long enough to burden the collector.
    private int[] _counts = [];
    private Pending<T>?[] _runOf = [];

    public List<Series> Series { get; } = [];

    public int Count => _arrived.Count;

    public void Add(Series series, long time, T value)
    {
        if (series.Index >= _counts.Length)
        {
            Array.Resize(ref _counts, Math.Max(64, series.Index * 2));
            Array.Resize(ref _runOf, _counts.Length);
        }

        if (_counts[series.Index]++ == 0)
        {
            Series.Add(series);
        }

        _seriesIndexes.Add(series.Index);
        _arrived.Add(new Sample<T>(time, value));
    }

    /// <summary>Empties the batch into one run a series, which last until the next call. The series must have their keys.</summary>
    public List<Pending<T>> TakeSorted()
    {
        if (_sorted.Length < Count)
        {
            _sorted = new Sample<T>[_arrived.Capacity];
        }

        // A counting sort: each count becomes the place of its series' next sample.
        Series.Sort((left, right) => left.Key!.Value.Order.CompareTo(right.Key!.Value.Order));
        var start = 0;
        foreach (var series in Series)
        {
            (_counts[series.Index], start) = (start, start + _counts[series.Index]);
        }

        var indexes = CollectionsMarshal.AsSpan(_seriesIndexes);
        var arrived = CollectionsMarshal.AsSpan(_arrived);
        for (var i = 0; i < arrived.Length; i++)
        {
            _sorted[_counts[indexes[i]]++] = arrived[i];
        }

        _runs.Clear();
        start = 0;
        foreach (var series in Series)
        {
            var samples = new ArraySegment<Sample<T>>(_sorted, start, _counts[series.Index] - start);
            var repeats = PutInTimeOrder(ref samples);
            var run = _runOf[series.Index] ??= new Pending<T>(
                new StoredSeries(series.Name, series.Key!.Value),
                samples
            );
            (run.Samples, run.MayRepeat, run.Repeats) = (
                samples,
                samples[0].Time <= run.NewestTime,
                repeats is [_, ..] ? new(run.Series, repeats.ToArray()) : null
            );
            (run.NewestTime, start, _counts[series.Index]) = (
                Math.Max(run.NewestTime, samples[^1].Time),
                _counts[series.Index],
                0
            );
            _runs.Add(run);
        }

        Series.Clear();
        _seriesIndexes.Clear();
        _arrived.Clear();
        return _runs;
    }

    /// <summary>Leaves the first sample of each time, and returns the others.</summary>
    private static List<Sample<T>>? PutInTimeOrder(ref ArraySegment<Sample<T>> samples)
    {
        var span = samples.AsSpan();
        var ordered = 1;
        while (ordered < span.Length && span[ordered - 1].Time < span[ordered].Time)
        {
            ordered++;
        }

        if (ordered == span.Length)
        {
            return null;
        }

        // OrderBy is stable, so of two samples with one time the first to arrive stays.
        var (kept, repeats) = (0, new List<Sample<T>>());
        foreach (var sample in samples.OrderBy(sample => sample.Time).ToArray())
        {
            if (kept > 0 && span[kept - 1].Time == sample.Time)
            {
                repeats.Add(sample);
            }
            else
            {
                span[kept++] = sample;
            }
        }

        samples = samples[..kept];
        return repeats;
    }
}
