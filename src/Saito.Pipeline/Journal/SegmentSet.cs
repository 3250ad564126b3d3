namespace Saito.Pipeline.Journal;

/// <summary>The segments on disk and the room that they take. The journal's writer adds to them and its reader removes them.</summary>
internal sealed class SegmentSet
{
    private static readonly TimeSpan RecheckPeriod = TimeSpan.FromSeconds(1);

    private readonly JournalOptions _options;
    private readonly TimeProvider _clock;
    private readonly Lock _gate = new();
    private readonly SortedList<long, long> _sizes = [];
    private long _bytes;

    // The cap, or less if the volume has not that much above its reserve.
    private long _mostBytes;
    private long _checkedAt;

    public SegmentSet(JournalOptions options, TimeProvider clock)
    {
        (_options, _clock, _mostBytes) = (options, clock, options.CapBytes);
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

            Grew(number, file.Length);
        }
    }

    public long Bytes => Volatile.Read(ref _bytes);

    public bool IsFull
    {
        get
        {
            // A full journal begins no segment, so only this notices that somebody has freed space.
            if (Holds(_mostBytes) && _clock.GetElapsedTime(_checkedAt) > RecheckPeriod)
            {
                CheckVolume();
            }

            return Holds(_mostBytes);
        }
    }

    public bool IsHalfFull => Holds(_mostBytes / 2);

    public long[] Numbers()
    {
        lock (_gate)
        {
            return [.. _sizes.Keys];
        }
    }

    public void Grew(long number, long length)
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
        _checkedAt = _clock.GetTimestamp();
        try
        {
            _mostBytes = Math.Min(
                _options.CapBytes,
                Bytes + Disk.SpaceOf("journal", _options.Folder).FreeBytes - _options.ReserveBytes
            );
        }
        catch (Exception error) when (Disk.IsFailure(error))
        {
            // The next write will fail and say why.
        }
    }

    /// <summary>The numbers of the first item on disk and of the one after the last, or null if there is no valid frame.</summary>
    public (long First, long End)? Items()
    {
        var numbers = Numbers();
        return numbers.SelectMany(Frames).Take(1).ToList() is [var first]
            ? (
                first.First,
                numbers.Reverse().Select(number => Frames(number).LastOrDefault().End).FirstOrDefault(end => end > 0)
            )
            : null;
    }

    // The newest segment is never removed, so it alone never counts.
    private bool Holds(long bytes) => Bytes >= bytes && _sizes.Count > 1;

    private IEnumerable<JournalBlock> Frames(long number)
    {
        using var reader = new SegmentReader(_options.Folder, number);
        while (reader.TryRead(long.MaxValue, out var frame))
        {
            yield return frame;
        }
    }
}
