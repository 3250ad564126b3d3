using System.Runtime.InteropServices;
using Saito.Pipeline.Records;

namespace Saito.Pipeline.Ingest;

/// <summary>
/// Shows a record to the watchers, with the few differences between what is watched and what is stored.
/// </summary>
internal sealed class WatchedReadings(Record record)
{
    private readonly List<Row> _unstoredRows = [];
    private readonly List<FrameRow> _unstoredFrames = [];
    private readonly List<(RecordRange Range, long Shift)> _shifts = [];

    /// <summary>Adds a reading that is not in the record. It is watched before those that are.</summary>
    public void Add(Row row) => _unstoredRows.Add(row);

    public void Add(FrameRow frame) => _unstoredFrames.Add(frame);

    /// <summary>Has a part of the record watched at other times than it is stored at.</summary>
    public void Shift(RecordRange range, long shift) => _shifts.Add((range, shift));

    /// <summary>Call it when readings have been taken out of the latest message.</summary>
    public void TrimShifts()
    {
        var end = record.End;
        foreach (ref var shift in CollectionsMarshal.AsSpan(_shifts))
        {
            shift.Range = new RecordRange(Earlier(shift.Range.From, end), Earlier(shift.Range.To, end));
        }
    }

    /// <summary>This changes times in the record, so the record has to be written first.</summary>
    public void Show(ReadOnlySpan<IReadingWatcher> watchers, long receivedAt)
    {
        foreach (var (range, shift) in _shifts)
        {
            record.ShiftTimes(range, shift);
        }

        if (_unstoredRows.Count + _unstoredFrames.Count > 0)
        {
            Show(watchers, _unstoredRows, _unstoredFrames, receivedAt);
        }

        Show(watchers, record.Rows, record.Frames, receivedAt);
    }

    public void Clear()
    {
        _unstoredRows.Clear();
        _unstoredFrames.Clear();
        _shifts.Clear();
    }

    private static RecordPosition Earlier(RecordPosition left, RecordPosition right) =>
        new(Math.Min(left.Rows, right.Rows), Math.Min(left.Frames, right.Frames));

    private void Show(ReadOnlySpan<IReadingWatcher> watchers, List<Row> rows, List<FrameRow> frames, long receivedAt)
    {
        foreach (var watcher in watchers)
        {
            watcher.Watch(
                CollectionsMarshal.AsSpan(record.Series),
                CollectionsMarshal.AsSpan(rows),
                CollectionsMarshal.AsSpan(frames),
                receivedAt
            );
        }
    }
}
