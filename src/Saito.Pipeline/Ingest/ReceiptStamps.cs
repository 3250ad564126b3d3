using System.Runtime.InteropServices;
using Saito.Pipeline.Records;

namespace Saito.Pipeline.Ingest;

/// <summary>Dates parts of a record by their time of receipt.</summary>
internal sealed class ReceiptStamps(Record record)
{
    /// <summary>Gives the time of receipt to a moment that has one value a channel.</summary>
    public void Stamp(RecordRange range, long receivedAt)
    {
        foreach (ref var row in record.RowsIn(range))
        {
            row.Time = record.Series[row.Slot].Stamper.Stamp(receivedAt);
        }

        foreach (ref var frame in record.FramesIn(range))
        {
            frame.Time = record.Series[frame.Slot].Stamper.Stamp(receivedAt);
        }
    }

    /// <summary>Moves samples, keeping their spacing, so that the last one is at <paramref name="end"/>.</summary>
    public void EndAt(IEnumerable<RecordRange> ranges, long end)
    {
        var samples = ranges.SelectMany(SamplesIn).OrderBy(sample => TimeOf(sample)).ToList();
        if (samples.Count == 0)
        {
            return;
        }

        var lastTime = TimeOf(samples[^1]);
        foreach (var series in samples.GroupBy(sample => sample.Slot))
        {
            var places = series.ToArray();
            var times = RisingTimes(places);
            var seriesEnd = end - Math.Max(0, lastTime - times[^1]);
            var shift = record.Series[series.Key].Stamper.Shift(times, seriesEnd, end);
            for (var index = 0; index < places.Length; index++)
            {
                TimeOf(places[index]) = times[index] + shift;
            }
        }
    }

    // A stopped clock gives many samples one time. Each goes a microsecond after the one before.
    private long[] RisingTimes(SamplePlace[] places)
    {
        var times = new long[places.Length];
        var previous = long.MinValue;
        for (var index = 0; index < places.Length; index++)
        {
            previous = Math.Max(TimeOf(places[index]), previous + 1);
            times[index] = previous;
        }

        return times;
    }

    private IEnumerable<SamplePlace> SamplesIn(RecordRange range)
    {
        for (var index = range.From.Rows; index < range.To.Rows; index++)
        {
            yield return new SamplePlace(record.Rows[index].Slot, index, IsFrame: false);
        }

        for (var index = range.From.Frames; index < range.To.Frames; index++)
        {
            yield return new SamplePlace(record.Frames[index].Slot, index, IsFrame: true);
        }
    }

    private ref long TimeOf(SamplePlace place)
    {
        if (place.IsFrame)
        {
            return ref CollectionsMarshal.AsSpan(record.Frames)[place.Index].Time;
        }

        return ref CollectionsMarshal.AsSpan(record.Rows)[place.Index].Time;
    }

    private readonly record struct SamplePlace(int Slot, int Index, bool IsFrame);
}
