namespace Saito.Pipeline.Journal;

/// <summary>The read side of the journal, for one thread: synced blocks in order, from the checkpoint on.</summary>
internal sealed class JournalReader(JournalWriter journal, Action<JournalDamage> onDamage) : IDisposable
{
    private SegmentReader? _segment;
    private long _segmentOfLastBlock;

    /// <summary>The number of the next item to read.</summary>
    public long Position { get; private set; } = journal.FirstItem;

    /// <summary>Where the reader is, for <see cref="Commit"/>.</summary>
    public (long Item, long Segment) Mark => (Position, CurrentSegment);

    /// <summary>The number of the segment that is being read, or 0 before the first.</summary>
    private long CurrentSegment => _segment?.Number ?? 0;

    public bool TryRead(out JournalBlock block)
    {
        var end = journal.End;
        while (Position < end.Item)
        {
            // The newest segment may have bytes that are not synced yet.
            var limit = CurrentSegment == end.Segment ? end.Offset : long.MaxValue;
            if (_segment is null || !_segment.TryRead(limit, out block))
            {
                if (!TryOpenNextSegment(end.Segment))
                {
                    SkipDamageTo(end.Item);
                }

                continue;
            }

            // The block is from before the checkpoint, or was written a second time after a failed sync.
            if (block.End <= Position)
            {
                _segmentOfLastBlock = _segment.Number;
                continue;
            }

            SkipDamageTo(block.First);
            Position = block.End;
            _segmentOfLastBlock = _segment.Number;
            return true;
        }

        block = default;
        return false;
    }

    /// <summary>
    /// Records that everything before <paramref name="mark"/> is in the database, and deletes the segments that are
    /// no longer needed.
    /// </summary>
    public void Commit((long Item, long Segment) mark)
    {
        var end = journal.End;
        var oldestNeeded = mark.Item == end.Item ? end.Segment : mark.Segment;
        var segments = journal.Segments.Numbers();
        var deletesSegments = segments.Length > 0 && segments[0] < oldestNeeded;

        // Without this sync, a power cut could leave the checkpoint in a deleted segment, which looks like damage.
        journal.Checkpoint.Save(mark.Item, sync: deletesSegments);
        journal.Segments.RemoveBefore(oldestNeeded);
    }

    public void Dispose() => _segment?.Dispose();

    private bool TryOpenNextSegment(long lastSegment)
    {
        var next = Array.Find(journal.Segments.Numbers(), number => number > CurrentSegment && number <= lastSegment);
        if (next == 0)
        {
            return false;
        }

        var opened = new SegmentReader(journal.Folder, next);
        _segment?.Dispose();
        _segment = opened;
        return true;
    }

    // A gap in the item numbers means damage. A torn tail leaves no gap, because the next run continues the numbering
    // from the last whole block.
    private void SkipDamageTo(long item)
    {
        if (item <= Position)
        {
            return;
        }

        var damagedFolder = Path.Combine(journal.Folder, "damaged");
        Disk.CreateFolder(damagedFolder);
        foreach (var number in journal.Segments.Numbers())
        {
            if (number >= _segmentOfLastBlock && number <= CurrentSegment)
            {
                var original = JournalFormat.SegmentPath(journal.Folder, number);
                var copy = JournalFormat.SegmentPath(damagedFolder, number);
                File.Copy(original, copy, overwrite: true);
            }
        }

        onDamage(new JournalDamage(item - Position, damagedFolder));
        Position = item;
    }
}
