using System.Runtime.InteropServices;
using Saito.Pipeline.Archiving;
using Saito.Storage;
using Saito.Storage.Catalog;
using Saito.Storage.Database;

namespace Saito.Pipeline.Queries;

/// <summary>Merges a series' archived samples with its hot ones, for one query.</summary>
internal sealed class ArchivedSamples<T>(Store store, ArchiveFolder folder)
{
    private readonly PartReader<T> _reader = new(store, folder);
    private List<Sample<T>> _held = [];
    private List<Sample<T>> _spare = [];
    private Sample<T>[] _out = [];

    /// <summary>The samples of a range in rising time, each time once. Of two values for a time, the archived one came first and stays.</summary>
    public IEnumerable<ReadOnlyMemory<Sample<T>>> Merge(
        StoredSeries series,
        TimeRange range,
        ReadOnlyMemory<Sample<T>> hot
    )
    {
        // Asked after the hot rows were read: a job indexes rows before it deletes them, so none can slip between the tiers.
        var blocks = store.Parts.Blocks(series.Key, Values.AreFrames<T>(), range);
        for (var i = 0; i < blocks.Count; i++)
        {
            // Blocks overlap only where late rows were archived later. What reaches into the next block is held back.
            var end = i + 1 < blocks.Count ? blocks[i + 1].FirstTime : range.To;
            Hold(Before(range.To, From(range.From, CollectionsMarshal.AsSpan(_reader.Read(series.Name, blocks[i])))));
            var hotCount = Before(end, hot.Span).Length;
            Hold(hot.Span[..hotCount]);
            hot = hot[hotCount..];
            yield return Release(end);
        }

        yield return hot;
    }

    private static ReadOnlySpan<Sample<T>> Before(long time, ReadOnlySpan<Sample<T>> samples) =>
        samples[..~samples.BinarySearch(new JustBefore(time))];

    private static ReadOnlySpan<Sample<T>> From(long time, ReadOnlySpan<Sample<T>> samples) =>
        samples[Before(time, samples).Length..];

    /// <summary>Merges samples into those held, which win a tie.</summary>
    private void Hold(ReadOnlySpan<Sample<T>> samples)
    {
        var held = CollectionsMarshal.AsSpan(_held);
        if (held.IsEmpty || samples.IsEmpty)
        {
            _held.AddRange(samples);
            return;
        }

        _spare.Clear();
        foreach (var sample in samples)
        {
            for (; !held.IsEmpty && held[0].Time <= sample.Time; held = held[1..])
            {
                _spare.Add(held[0]);
            }

            if (_spare.Count == 0 || _spare[^1].Time != sample.Time)
            {
                _spare.Add(sample);
            }
        }

        _spare.AddRange(held);
        (_held, _spare) = (_spare, _held);
    }

    private ReadOnlyMemory<Sample<T>> Release(long end)
    {
        var count = Before(end, CollectionsMarshal.AsSpan(_held)).Length;
        if (_out.Length < count)
        {
            _out = new Sample<T>[_held.Capacity];
        }

        _held.CopyTo(0, _out, 0, count);
        _held.RemoveRange(0, count);
        return _out.AsMemory(0, count);
    }

    private readonly struct JustBefore(long time) : IComparable<Sample<T>>
    {
        public int CompareTo(Sample<T> other) => other.Time < time ? 1 : -1;
    }
}
