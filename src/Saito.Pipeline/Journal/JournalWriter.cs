using System.Diagnostics;
using Microsoft.Extensions.Logging;

namespace Saito.Pipeline.Journal;

/// <summary>
/// The append side of the journal. Records from any thread gather in a group while the last group syncs,
/// and one thread writes each group as a block as soon as it is free. A group that fails is tried again
/// in a new segment until it is on disk, so a failure delays acknowledgements and never forges one.
/// A sender's record that the journal cannot take is held in memory, unacknowledged, until it can.
/// </summary>
public sealed class JournalWriter : IDisposable
{
    private const int MaxGroupBytes = 2 << 20;
    private static readonly TimeSpan RoomPollPeriod = TimeSpan.FromMilliseconds(20);

    // A disk or a held record that makes no progress for this long is stuck, and not merely slow.
    private static readonly TimeSpan StuckTime = TimeSpan.FromSeconds(5);

    private readonly JournalOptions _options;
    private readonly RetryPolicy _retry;
    private readonly SenderThrottle _throttle;
    private readonly PriorityReserve _priority;
    private readonly HeldRecords _held;
    private readonly Task _thread;
    private readonly ManualResetEventSlim _hasRecords = new(false, spinCount: 0);
    private readonly ManualResetEventSlim _blockCommitted = new(false, spinCount: 0);
    private readonly SemaphoreSlim _waitingSenders = new(1);
    private readonly Lock _gate = new();

    // Guarded by _gate.
    private RecordGroup _gathering = new();
    private Task _newestRecordSynced = Task.CompletedTask;
    private volatile bool _stopping;
    private bool _isReleasing;

    // Segments up to this number take no more blocks. Written under _gate.
    private long _lastRetiredSegment;

    // Owned by the journal's thread.
    private RecordGroup _writing = new();
    private SegmentWriter? _segment;
    private volatile JournalEnd _end;
    private long _syncs;

    // When the commit in progress began, or 0.
    private long _commitStartedAt;

    public JournalWriter(JournalOptions options, TimeProvider clock, ILogger<JournalWriter> log)
    {
        _options = options;
        _retry = new RetryPolicy("Writing the journal", clock, log);
        _priority = new PriorityReserve(options.PriorityBytes);
        _held = new HeldRecords(_priority);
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

        _thread = DedicatedThread.Run(WriteGroups);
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

    /// <summary>Whether the disk refuses writes, or has left one unanswered for seconds.</summary>
    public bool IsFailing
    {
        get
        {
            var startedAt = Volatile.Read(ref _commitStartedAt);
            return Problem is not null || (startedAt != 0 && Stopwatch.GetElapsedTime(startedAt) > StuckTime);
        }
    }

    public bool HasRoom => !IsFull && !IsGroupFull;

    /// <summary>Ends once all that has been appended is on disk.</summary>
    internal Task Synced => Volatile.Read(ref _newestRecordSynced);

    /// <summary>Ends once all that is held now is on disk.</summary>
    internal Task HeldSynced => _held.AllSynced();

    internal string Folder => _options.Folder;

    internal Checkpoint Checkpoint { get; }

    internal SegmentSet Segments { get; }

    internal JournalEnd End => _end;

    private bool IsGroupFull => _gathering.SizeBytes >= MaxGroupBytes;

    /// <summary>Back-pressure. Callers wait here before they read more input, and then append one record.</summary>
    public ValueTask WaitForRoomAsync(CancellationToken cancel) => WaitForRoomAsync(null, cancel);

    /// <summary>Waits until a sender's next record can be appended or held.</summary>
    public ValueTask WaitForRoomAsync(object? sender, CancellationToken cancel) =>
        WaitUntilAsync(() => HasRoomFor(sender), cancel);

    /// <summary>Waits until a condition on the journal's room holds.</summary>
    public async ValueTask WaitUntilAsync(Func<bool> condition, CancellationToken cancel)
    {
        while (!condition())
        {
            if (IsGroupFull && !IsFailing)
            {
                await Synced.WaitAsync(StuckTime, cancel).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
                cancel.ThrowIfCancellationRequested();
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
        while (IsGroupFull && !IsFailing && !cancel.IsCancellationRequested)
        {
            await Synced.WaitAsync(RoomPollPeriod, cancel).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        }

        _waitingSenders.Release();
    }

    /// <summary>Names the senders that may go on past the cap, each once for every device that it sends for.</summary>
    public void SetPrioritySenders(IReadOnlyCollection<object> senders) => _priority.SetSenders(senders);

    /// <summary>Until the priority senders are known, any sender may be one.</summary>
    public bool MayHavePriority(object sender) => !_priority.HasBeenSet || _priority.Includes(sender);

    /// <summary>Whether a sender's records reach the disk just now.</summary>
    public bool CanTake(object? sender)
    {
        if (IsFailing)
        {
            return false;
        }

        return !IsFull || (sender is not null && !Segments.IsVolumeExhausted && _priority.HasRoomFor(sender));
    }

    /// <summary>Whether what a sender has appended will be on disk only when the journal's trouble is over.</summary>
    public bool IsHoldingBack(object sender) => IsFailing || _held.SyncedOf(sender) is not null;

    /// <summary>Whether a sender's next record can be appended or held, and the sender is not throttled.</summary>
    public bool HasRoomFor(object? sender) =>
        sender is null ? HasRoom : HasUnthrottledRoomFor(sender) && !_throttle.MustWait(sender);

    /// <summary>For a sender that carries so many devices that it is never throttled.</summary>
    public bool HasUnthrottledRoomFor(object sender) => MustHold(sender) ? _held.HasRoomFor(sender) : !IsGroupFull;

    /// <summary>Whether a sender has had no room for seconds, so that its messages can only be watched.</summary>
    public bool IsOverflowing(object sender) =>
        MustHold(sender) && !_held.HasRoomFor(sender) && _held.StuckTime(sender) > StuckTime;

    /// <summary>Adds a record. The task ends once it, and every earlier record of its sender, is on disk.</summary>
    public Task Append(ReadOnlySpan<byte> record, int items, object? sender = null)
    {
        if (sender is not null)
        {
            _throttle.CountBytes(sender, record.Length);
        }

        var canTake = sender is null || CanTake(sender);
        lock (_gate)
        {
            ObjectDisposedException.ThrowIf(_stopping, this);
            var earlierHeld = sender is null ? null : _held.SyncedOf(sender);
            if (items == 0 || (canTake && earlierHeld is null))
            {
                return earlierHeld ?? AddToGroup(record, items, sender);
            }

            if (!_isReleasing)
            {
                _isReleasing = true;
                _ = ReleaseHeldAsync();
            }

            return _held.Add(record, items, sender!);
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

            // Nothing sends a held QoS 0 message again, so it is written even past the cap.
            _held.Release(_ => true, AddToGroup);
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

    private bool MustHold(object sender) => !CanTake(sender) || _held.SyncedOf(sender) is not null;

    // Called under _gate.
    private Task AddToGroup(ReadOnlySpan<byte> record, int items, object? sender)
    {
        if (items == 0)
        {
            return _newestRecordSynced;
        }

        if (!IsFull)
        {
            _priority.Refill();
        }
        else if (sender is not null)
        {
            _priority.Use(sender, record.Length + JournalFormat.BlockHeaderBytes);
        }

        _gathering.Add(record, items);
        _newestRecordSynced = _gathering.Synced;
        if (!_hasRecords.IsSet)
        {
            _hasRecords.Set();
        }

        return _newestRecordSynced;
    }

    private async Task ReleaseHeldAsync()
    {
        while (true)
        {
            await Task.Delay(RoomPollPeriod);
            lock (_gate)
            {
                _held.Release(sender => CanTake(sender) && !IsGroupFull, AddToGroup);
                if (_held.IsEmpty)
                {
                    _isReleasing = false;
                    return;
                }
            }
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
        Volatile.Write(ref _commitStartedAt, Stopwatch.GetTimestamp());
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
                Volatile.Write(ref _commitStartedAt, 0);
                _retry.Succeeded();
                return true;
            }
            catch (Exception error)
            {
                // Any failure is tried again and reported, as this thread's end would stall every sender unseen.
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
