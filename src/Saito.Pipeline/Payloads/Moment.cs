using System.Runtime.InteropServices;
using Saito.Pipeline.Records;

namespace Saito.Pipeline.Payloads;

/// <summary>A place in a record: how many rows and frames come before it.</summary>
internal readonly record struct Mark(int Rows, int Frames);

/// <summary>The rows and frames of a record that were sent with one time.</summary>
internal readonly record struct Moment(Record Record, Mark From, Mark To)
{
    private Span<Row> Rows => CollectionsMarshal.AsSpan(Record.Rows)[From.Rows..To.Rows];

    private Span<FrameRow> Frames => CollectionsMarshal.AsSpan(Record.Frames)[From.Frames..To.Frames];

    /// <summary>Moves moments, with their spacing, so that their last sample is at the time of receipt.</summary>
    public static void Restamp(Record record, IEnumerable<Moment> moments, long receivedAt)
    {
        // A frame's index is written as its complement, so that one list can hold both kinds.
        var indexes = moments
            .SelectMany(moment =>
                Enumerable
                    .Range(moment.From.Rows, moment.Rows.Length)
                    .Concat(Enumerable.Range(moment.From.Frames, moment.Frames.Length).Select(index => ~index))
            )
            .ToList();
        var last = indexes.Select(index => TimeAt(index)).DefaultIfEmpty().Max();
        foreach (
            var series in indexes
                .OrderBy(index => TimeAt(index))
                .GroupBy(index => index < 0 ? record.Frames[~index].Slot : record.Rows[index].Slot)
        )
        {
            // A stopped clock gives many samples one time. Each goes a microsecond after the last.
            var newest = long.MinValue;
            var times = series.Select(index => newest = Math.Max(TimeAt(index), newest + 1)).ToArray();
            var shift = record
                .Series[series.Key]
                .Clock.Shift(times, receivedAt - Math.Max(0, last - newest), receivedAt);
            foreach (var (index, time) in series.Zip(times))
            {
                TimeAt(index) = time + shift;
            }
        }

        ref long TimeAt(int index) =>
            ref index < 0
                ? ref CollectionsMarshal.AsSpan(record.Frames)[~index].Time
                : ref CollectionsMarshal.AsSpan(record.Rows)[index].Time;
    }

    /// <summary>Turns times that count from the moment's start into real ones.</summary>
    public void StartAt(long time)
    {
        foreach (ref var row in Rows)
        {
            row.Time += time;
        }

        foreach (ref var frame in Frames)
        {
            frame.Time += time;
        }
    }

    /// <summary>Gives the time of receipt to a moment that has one value a channel.</summary>
    public void Stamp(long receivedAt)
    {
        foreach (ref var row in Rows)
        {
            row.Time = Record.Series[row.Slot].Clock.Stamp(receivedAt);
        }

        foreach (ref var frame in Frames)
        {
            frame.Time = Record.Series[frame.Slot].Clock.Stamp(receivedAt);
        }
    }
}
