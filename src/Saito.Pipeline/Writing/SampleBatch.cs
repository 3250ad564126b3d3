using System.Runtime.InteropServices;
using Saito.Pipeline.Devices;
using Saito.Storage;
using Saito.Storage.Catalog;

namespace Saito.Pipeline.Writing;

/// <summary>Collects samples in the order of their arrival, and hands them over in the table's key order.</summary>
internal sealed class SampleBatch<T>
{
    private const int InitialSeriesCapacity = 64;

    // Side by side: each sample, and the Series.Index of its series.
    private readonly List<Sample<T>> _arrived = [];
    private readonly List<int> _seriesIndexes = [];

    private readonly List<PendingRun<T>> _runs = [];
    private Sample<T>[] _sorted = [];

    // By Series.Index: the number of its samples. While sorting, the place in _sorted for its next sample.
    private int[] _counts = [];

    // By Series.Index. Runs are reused, because new ones for each batch would live long enough to burden the collector.
    private PendingRun<T>?[] _runOf = [];

    public List<Series> Series { get; } = [];

    public int Count => _arrived.Count;

    public void Add(Series series, long time, T value)
    {
        if (series.Index >= _counts.Length)
        {
            Array.Resize(ref _counts, Math.Max(InitialSeriesCapacity, series.Index * 2));
            Array.Resize(ref _runOf, _counts.Length);
        }

        if (_counts[series.Index]++ == 0)
        {
            Series.Add(series);
        }

        _seriesIndexes.Add(series.Index);
        _arrived.Add(new Sample<T>(time, value));
    }

    /// <summary>
    /// Empties the batch into one run for each series. The runs are valid until the next call. Every series must
    /// already have its key.
    /// </summary>
    public List<PendingRun<T>> TakeSorted()
    {
        GroupBySeries();

        _runs.Clear();
        var start = 0;
        foreach (var series in Series)
        {
            var end = _counts[series.Index];
            _runs.Add(FillRun(series, new ArraySegment<Sample<T>>(_sorted, start, end - start)));
            _counts[series.Index] = 0;
            start = end;
        }

        Series.Clear();
        _seriesIndexes.Clear();
        _arrived.Clear();
        return _runs;
    }

    /// <summary>A counting sort into _sorted. It leaves in _counts the place where each series ends.</summary>
    private void GroupBySeries()
    {
        if (_sorted.Length < Count)
        {
            _sorted = new Sample<T>[_arrived.Capacity];
        }

        Series.Sort((left, right) => left.Key!.Value.Order.CompareTo(right.Key!.Value.Order));
        var start = 0;
        foreach (var series in Series)
        {
            var count = _counts[series.Index];
            _counts[series.Index] = start;
            start += count;
        }

        var seriesIndexes = CollectionsMarshal.AsSpan(_seriesIndexes);
        var arrived = CollectionsMarshal.AsSpan(_arrived);
        for (var i = 0; i < arrived.Length; i++)
        {
            var place = _counts[seriesIndexes[i]]++;
            _sorted[place] = arrived[i];
        }
    }

    private PendingRun<T> FillRun(Series series, ArraySegment<Sample<T>> samples)
    {
        var repeats = PutInTimeOrder(ref samples);
        _runOf[series.Index] ??= new PendingRun<T>(new StoredSeries(series.Name, series.Key!.Value), samples);

        var run = _runOf[series.Index]!;
        run.Samples = samples;
        run.Repeats = repeats?.Count > 0 ? new PendingRun<T>(run.Series, repeats.ToArray()) : null;
        run.MayRepeat = samples[0].Time <= run.NewestTime;
        run.NewestTime = Math.Max(run.NewestTime, samples[^1].Time);
        return run;
    }

    /// <summary>Sorts by time and keeps the first sample of each time. Returns the others, if there are any.</summary>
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
        var kept = 0;
        var repeats = new List<Sample<T>>();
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
