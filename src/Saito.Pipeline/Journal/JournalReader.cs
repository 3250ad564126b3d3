namespace Saito.Pipeline.Journal;

/// <summary>Items that were on disk and no longer pass their checksum. <see cref="KeptIn"/> has copies of their segments.</summary>
internal sealed record JournalDamage(long Items, string KeptIn);

/// <summary>The read side of the journal, for one thread: synced frames in order, from the checkpoint on.</summary>
internal sealed class JournalReader(JournalWriter journal, Action<JournalDamage> onDamage) : IDisposable
{
    private SegmentReader? _segment;
    private long _segmentOfLastFrame;

    /// <summary>The number of the next item to read.</summary>
    public long Position { get; private set; } = journal.FirstItem;

    public bool TryRead(out JournalBlock frame)
    {
        var end = journal.End;
        frame = default;
        while (Position < end.Item)
        {
            if (
                _segment is not null
                && _segment.TryRead(_segment.Number == end.Segment ? end.Offset : long.MaxValue, out frame)
            )
            {
                // Earlier frames are those before the checkpoint, and those written again after a failed sync.
                var isNew = frame.End > Position;
                if (isNew)
                {
                    SkipDamageTo(frame.First);
                    Position = frame.End;
                }

                _segmentOfLastFrame = _segment.Number;
                if (isNew)
                {
                    return true;
                }
            }
            else if (!TryOpenNext(end.Segment))
            {
                SkipDamageTo(end.Item);
            }
        }

        return false;
    }

    /// <summary>Where the reader is, for <see cref="Commit"/>.</summary>
    public (long Item, long Segment) Mark => (Position, _segment?.Number ?? 0);

    /// <summary>Says that all that was read before <paramref name="mark"/> is in the database, and frees the segments that held it.</summary>
    public void Commit((long Item, long Segment) mark)
    {
        var end = journal.End;
        var needed = mark.Item == end.Item ? end.Segment : mark.Segment;
        var freesSegments = journal.Segments.Numbers() is [var oldest, ..] && oldest < needed;

        // A checkpoint that a power cut set back into a removed segment would look like damage.
        journal.Checkpoint.Save(mark.Item, sync: freesSegments);
        journal.Segments.RemoveBefore(needed);
    }

    public void Dispose() => _segment?.Dispose();

    private bool TryOpenNext(long last)
    {
        var current = _segment?.Number ?? 0;
        var next = Array.Find(journal.Segments.Numbers(), number => number > current && number <= last);
        if (next == 0)
        {
            return false;
        }

        var opened = new SegmentReader(journal.Folder, next);
        _segment?.Dispose();
        _segment = opened;
        return true;
    }

    // A torn tail leaves no gap in the numbers, as the next run continues from the last whole frame. Damage does.
    private void SkipDamageTo(long item)
    {
        if (item <= Position)
        {
            return;
        }

        var keptIn = Path.Combine(journal.Folder, "damaged");
        Disk.CreateFolder(keptIn);
        foreach (
            var number in journal
                .Segments.Numbers()
                .Where(number => number >= _segmentOfLastFrame && number <= _segment?.Number)
        )
        {
            File.Copy(
                JournalFormat.SegmentPath(journal.Folder, number),
                JournalFormat.SegmentPath(keptIn, number),
                overwrite: true
            );
        }

        onDamage(new JournalDamage(item - Position, keptIn));
        Position = item;
    }
}
