namespace Saito.Pipeline.Journal;

/// <summary>
/// The segments on disk and the space that they take. The journal's writer adds to them and its reader removes them.
/// </summary>
internal sealed class SegmentSet
{
    private static readonly TimeSpan RecheckPeriod = TimeSpan.FromSeconds(1);

    private readonly JournalOptions _options;
    private readonly TimeProvider _clock;
    private readonly Lock _gate = new();
    private readonly SortedList<long, long> _sizes = [];
    private long _bytes;

    // The configured cap, or less if the volume would run into its reserve first.
    private long _limitBytes;
    private long _volumeCheckedAt;

    // The size at which the volume is too full even for priority senders.
    private long _priorityLimitBytes = long.MaxValue;

    public SegmentSet(JournalOptions options, TimeProvider clock)
    {
        _options = options;
        _clock = clock;
        _limitBytes = options.CapBytes;

        var header = new byte[JournalFormat.SegmentHeaderBytes];
        foreach (var number in JournalFormat.Segments(options.Folder))
        {
            using var file = File.OpenRead(JournalFormat.SegmentPath(options.Folder, number));
            if (file.Read(header) == header.Length && JournalFormat.IsNewer(header))
            {
                throw new InvalidDataException(
                    $"{file.Name} was written by a newer Saito. Upgrade Saito, or let that version finish storing it."
                );
            }

            SetLength(number, file.Length);
        }
    }

    public long Bytes => Volatile.Read(ref _bytes);

    public bool IsFull
    {
        get
        {
            // The volume is usually checked when a segment begins. A full journal begins none, so it checks here
            // whether somebody has freed space.
            if (HasReached(_limitBytes) && _clock.GetElapsedTime(_volumeCheckedAt) > RecheckPeriod)
            {
                CheckVolume();
            }

            return HasReached(_limitBytes);
        }
    }

    public bool IsVolumeExhausted => HasReached(_priorityLimitBytes);

    public bool IsHalfFull => HasReached(_limitBytes / 2);

    public long[] Numbers()
    {
        lock (_gate)
        {
            return [.. _sizes.Keys];
        }
    }

    public void SetLength(long number, long length)
    {
        lock (_gate)
        {
            _bytes += length - _sizes.GetValueOrDefault(number);
            _sizes[number] = length;
        }
    }

    public void RemoveBefore(long number)
    {
        foreach (var old in Numbers().TakeWhile(old => old < number))
        {
            File.Delete(JournalFormat.SegmentPath(_options.Folder, old));
            lock (_gate)
            {
                _bytes -= _sizes[old];
                _sizes.Remove(old);
            }
        }
    }

    public void CheckVolume()
    {
        _volumeCheckedAt = _clock.GetTimestamp();
        try
        {
            var freeBytes = Disk.SpaceOf("journal", _options.Folder).FreeBytes;
            _limitBytes = Math.Min(_options.CapBytes, Bytes + freeBytes - _options.ReserveBytes);
            _priorityLimitBytes = Bytes + freeBytes - (_options.ReserveBytes / 8);
        }
        catch (Exception error) when (Disk.IsFailure(error))
        {
            // The next write will fail and say why.
        }
    }

    /// <summary>The number of the first item on disk, or null if there is no valid block.</summary>
    public long? FindFirstItem()
    {
        foreach (var number in Numbers())
        {
            using var reader = new SegmentReader(_options.Folder, number);
            if (reader.TryRead(long.MaxValue, out var block))
            {
                return block.First;
            }
        }

        return null;
    }

    /// <summary>The number after that of the last item on disk, or 0 if there is no valid block.</summary>
    public long FindEndItem()
    {
        foreach (var number in Numbers().Reverse())
        {
            var endItem = 0L;
            using var reader = new SegmentReader(_options.Folder, number);
            while (reader.TryRead(long.MaxValue, out var block))
            {
                endItem = block.End;
            }

            if (endItem > 0)
            {
                return endItem;
            }
        }

        return 0;
    }

    // The newest segment is never removed. If it could fill the journal by itself, the journal would stay full.
    private bool HasReached(long bytes) => Bytes >= bytes && _sizes.Count > 1;
}
