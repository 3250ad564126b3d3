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

    // Merged samples that are not returned yet, because the next block may have earlier ones.
    private List<Sample<T>> _pending = [];
    private List<Sample<T>> _mergeBuffer = [];
    private Sample<T>[] _output = [];

    /// <summary>
    /// The samples of a range in rising time, each time once. If a time has two values, the archived one came first,
    /// and is the one returned.
    /// </summary>
    public IEnumerable<ReadOnlyMemory<Sample<T>>> Merge(
        StoredSeries series,
        TimeRange range,
        ReadOnlyMemory<Sample<T>> hot
    )
    {
        // The index is read after the hot rows were. A job indexes rows before it deletes them, so none is missed.
        var blocks = store.Parts.Blocks(series.Key, Values.AreFrames<T>(), range);
        for (var i = 0; i < blocks.Count; i++)
        {
            var archived = CollectionsMarshal.AsSpan(_reader.Read(series.Name, blocks[i]));
            AddPending(archived[CountBefore(range.From, archived)..CountBefore(range.To, archived)]);

            // Blocks overlap where late rows were archived later, so only what precedes the next block is final.
            var end = i + 1 < blocks.Count ? blocks[i + 1].FirstTime : range.To;
            var hotCount = CountBefore(end, hot.Span);
            AddPending(hot.Span[..hotCount]);
            hot = hot[hotCount..];
            yield return TakePendingBefore(end);
        }

        yield return hot;
    }

    // JustBefore equals no sample, so the search always returns the complement of the place to insert it.
    private static int CountBefore(long time, ReadOnlySpan<Sample<T>> samples) =>
        ~samples.BinarySearch(new JustBefore(time));

    /// <summary>Merges samples into the pending ones. If both have a time, the pending sample stays.</summary>
    private void AddPending(ReadOnlySpan<Sample<T>> samples)
    {
        var pending = CollectionsMarshal.AsSpan(_pending);
        if (pending.IsEmpty || samples.IsEmpty)
        {
            _pending.AddRange(samples);
            return;
        }

        _mergeBuffer.Clear();
        foreach (var sample in samples)
        {
            while (!pending.IsEmpty && pending[0].Time <= sample.Time)
            {
                _mergeBuffer.Add(pending[0]);
                pending = pending[1..];
            }

            if (_mergeBuffer.Count == 0 || _mergeBuffer[^1].Time != sample.Time)
            {
                _mergeBuffer.Add(sample);
            }
        }

        _mergeBuffer.AddRange(pending);
        (_pending, _mergeBuffer) = (_mergeBuffer, _pending);
    }

    private ReadOnlyMemory<Sample<T>> TakePendingBefore(long end)
    {
        var count = CountBefore(end, CollectionsMarshal.AsSpan(_pending));
        if (_output.Length < count)
        {
            _output = new Sample<T>[_pending.Capacity];
        }

        _pending.CopyTo(0, _output, 0, count);
        _pending.RemoveRange(0, count);
        return _output.AsMemory(0, count);
    }

    private readonly struct JustBefore(long time) : IComparable<Sample<T>>
    {
        public int CompareTo(Sample<T> other) => other.Time < time ? 1 : -1;
    }
}
