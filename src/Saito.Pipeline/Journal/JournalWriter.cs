using Microsoft.Extensions.Logging;

namespace Saito.Pipeline.Journal;

/// <summary>
/// The append side of the journal. Records from any thread gather in a group while the last group syncs,
/// and one thread writes each group as a block as soon as it is free. A group that fails is tried again
/// in a new segment until it is on disk, so a failure delays acknowledgements and never forges one.
/// </summary>
public sealed class JournalWriter : IDisposable
{
    private const int MaxGroupBytes = 2 << 20;
    private static readonly TimeSpan RoomPollPeriod = TimeSpan.FromMilliseconds(20);

    private readonly JournalOptions _options;
    private readonly RetryPolicy _retry;
    private readonly SenderThrottle _throttle;
    private readonly Task _thread;
    private readonly ManualResetEventSlim _hasRecords = new(false, spinCount: 0);
    private readonly ManualResetEventSlim _blockCommitted = new(false, spinCount: 0);
    private readonly SemaphoreSlim _waitingSenders = new(1);
    private readonly Lock _gate = new();

    // Guarded by _gate.
    private RecordGroup _gathering = new();
    private Task _newestRecordSynced = Task.CompletedTask;
    private volatile bool _stopping;

    // Segments up to this number take no more blocks. Written under _gate.
    private long _lastRetiredSegment;

    // Owned by the journal's thread.
    private RecordGroup _writing = new();
    private SegmentWriter? _segment;
    private volatile JournalEnd _end;
    private long _syncs;

    public JournalWriter(JournalOptions options, TimeProvider clock, ILogger<JournalWriter> log)
    {
        _options = options;
        _retry = new RetryPolicy("Writing the journal", clock, log);
        Disk.CreateFolder(options.Folder);
        Checkpoint = new Checkpoint(options.Folder);
        try
        {
            Segments = new SegmentSet(options, clock);
            _throttle = new SenderThrottle(Segments, clock);
            FirstItem = Checkpoint.AtStart ?? Segments.FindFirstItem() ?? 0;
            var endItem = Math.Max(FirstItem, Segments.FindEndItem());
            var lastSegment = Segments.Numbers().LastOrDefault();
            _end = new JournalEnd(endItem, lastSegment, Offset: long.MaxValue);

            // A killed server can leave a block that was written but not synced. That block is about to be stored and
            // checkpointed, so it must survive a power cut.
            if (lastSegment > 0)
            {
                var path = JournalFormat.SegmentPath(options.Folder, lastSegment);
                using var file = Disk.OpenToWrite(path, FileMode.OpenOrCreate);
                Disk.Sync(file.SafeFileHandle);
            }
        }
        catch
        {
            Checkpoint.Dispose();
            throw;
        }

        _thread = Blocking.Run(WriteGroups);
    }

    /// <summary>The number of the first item that this run has to store, whether recovered or new.</summary>
    public long FirstItem { get; }

    /// <summary>The number after that of the last item on disk.</summary>
    public long EndItem => _end.Item;

    public long SizeBytes => Segments.Bytes;

    public long Syncs => Volatile.Read(ref _syncs);

    /// <summary>Whether the journal is at its cap, so that senders have to wait for the database.</summary>
    public bool IsFull => Segments.IsFull;

    /// <summary>Why the disk takes no writes, or null while it does.</summary>
    public string? Problem => _retry.Problem;

    public bool HasRoom => !IsFull && !IsGroupFull;

    /// <summary>Ends once all that has been appended is on disk.</summary>
    internal Task Synced => Volatile.Read(ref _newestRecordSynced);

    internal string Folder => _options.Folder;

    internal Checkpoint Checkpoint { get; }

    internal SegmentSet Segments { get; }

    internal JournalEnd End => _end;

    private bool IsGroupFull => _gathering.SizeBytes >= MaxGroupBytes;

    /// <summary>Back-pressure. Callers wait here before they read more input, and then append one record.</summary>
    public ValueTask WaitForRoomAsync(CancellationToken cancel) => WaitForRoomAsync(null, cancel);

    /// <summary>Also waits while <paramref name="sender"/> is being throttled.</summary>
    public async ValueTask WaitForRoomAsync(object? sender, CancellationToken cancel)
    {
        while (!HasRoomFor(sender))
        {
            if (IsGroupFull)
            {
                await _newestRecordSynced.WaitAsync(cancel);
            }
            else
            {
                await Task.Delay(RoomPollPeriod, cancel);
            }
        }
    }

    /// <summary>
    /// Waits, in order of arrival, while the disk works but is slower than the senders. It does not wait for a full
    /// journal or a failing disk, so callers still need <see cref="WaitForRoomAsync(object?, CancellationToken)"/>.
    /// </summary>
    public async ValueTask QueueForSyncAsync(CancellationToken cancel)
    {
        var othersAreWaiting = _waitingSenders.CurrentCount == 0;
        if (!IsGroupFull && !othersAreWaiting)
        {
            return;
        }

        await _waitingSenders.WaitAsync(cancel);
        while (IsGroupFull && Problem is null && !cancel.IsCancellationRequested)
        {
            await Synced.WaitAsync(RoomPollPeriod, cancel).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        }

        _waitingSenders.Release();
    }

    public bool HasRoomFor(object? sender) => HasRoom && (sender is null || !_throttle.MustWait(sender));

    /// <summary>Adds a record. The task ends once it, and every earlier record, is on disk.</summary>
    public Task Append(ReadOnlySpan<byte> record, int items, object? sender = null)
    {
        if (sender is not null)
        {
            _throttle.CountBytes(sender, record.Length);
        }

        lock (_gate)
        {
            ObjectDisposedException.ThrowIf(_stopping, this);
            if (items > 0)
            {
                _gathering.Add(record, items);
                _newestRecordSynced = _gathering.Synced;
                if (!_hasRecords.IsSet)
                {
                    _hasRecords.Set();
                }
            }

            return _newestRecordSynced;
        }
    }

    /// <summary>Begins a new segment, so that the present ones are deleted as soon as they are stored.</summary>
    /// <returns>The number of the last retired segment, for <see cref="HasSegmentsUpTo"/>.</returns>
    internal long RetireSegments()
    {
        lock (_gate)
        {
            _lastRetiredSegment = _end.Segment;
            _hasRecords.Set();
            return _lastRetiredSegment;
        }
    }

    internal bool HasSegmentsUpTo(long segment) => Segments.Numbers().Any(number => number <= segment);

    public void Dispose()
    {
        lock (_gate)
        {
            if (_stopping)
            {
                return;
            }

            _stopping = true;
            _hasRecords.Set();
        }

        _thread.Wait();
        _segment?.Dispose();
        Checkpoint.Dispose();
    }

    /// <summary>
    /// Blocks the journal's one reader until there are items from <paramref name="item"/> on, or retired segments
    /// that it can delete.
    /// </summary>
    internal void WaitForItem(long item, CancellationToken cancel)
    {
        while (true)
        {
            // The reset comes before the check, so that no commit between the two is missed.
            _blockCommitted.Reset();
            if (_end.Item > item || HasSegmentsToDelete())
            {
                return;
            }

            _blockCommitted.Wait(cancel);
        }
    }

    private bool HasSegmentsToDelete() => !IsRetired(_end.Segment) && Segments.Numbers().Length > 1;

    private bool IsRetired(long segment) => segment <= Volatile.Read(ref _lastRetiredSegment);

    private void WriteGroups()
    {
        var isLastGroup = false;
        while (!isLastGroup)
        {
            _hasRecords.Wait();
            lock (_gate)
            {
                (_writing, _gathering) = (_gathering, _writing);
                _hasRecords.Reset();
                isLastGroup = _stopping;
            }

            // An empty block is written if that is what it takes to move on from a retired segment.
            var mustLeaveSegment = _end.Segment > 0 && IsRetired(_end.Segment);
            var mustCommit = _writing.Items > 0 || mustLeaveSegment;
            if (mustCommit && !TryCommit(_writing))
            {
                _writing.Cancel();
                _gathering.Cancel();
                return;
            }

            _writing.Complete();
        }
    }

    /// <summary>Tries until the group is on disk. It gives up only when the journal is stopping.</summary>
    private bool TryCommit(RecordGroup group)
    {
        while (true)
        {
            try
            {
                if (_segment is null || _segment.Length >= _options.SegmentSizeBytes || IsRetired(_segment.Number))
                {
                    _segment?.Dispose();
                    _segment = new SegmentWriter(_options.Folder, _end.Segment + 1);
                    Segments.CheckVolume();
                }

                _segment.Commit(group.Block, _end.Item, group.Items);
                Segments.SetLength(_segment.Number, _segment.Length);
                _end = new JournalEnd(_end.Item + group.Items, _segment.Number, _segment.Length);
                Interlocked.Increment(ref _syncs);
                _blockCommitted.Set();
                _retry.Succeeded();
                return true;
            }
            catch (Exception error) when (Disk.IsFailure(error))
            {
                // After a failed sync, what the file holds is unknown, and a second sync would not tell.
                _segment?.Dispose();
                _segment = null;
                if (_stopping)
                {
                    return false;
                }

                Thread.Sleep(_retry.Failed(error));
            }
        }
    }
}
