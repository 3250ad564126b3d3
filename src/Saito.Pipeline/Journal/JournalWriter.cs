using System.Buffers;
using System.Runtime.InteropServices;
using Microsoft.Extensions.Logging;

namespace Saito.Pipeline.Journal;

/// <summary>Where the synced part of the journal ends, as an item number and as a place on disk.</summary>
internal sealed record JournalEnd(long Item, long Segment, long Offset);

/// <summary>
/// The append side of the journal. Records from any thread gather in a group while the last group syncs,
/// and one thread writes each group as a frame as soon as it is free. A group that fails is tried again
/// in a new segment until it is on disk, so a failure delays acknowledgements and never forges one.
/// </summary>
public sealed class JournalWriter : IDisposable
{
    private const int GroupBytes = 2 << 20;
    private static readonly TimeSpan RoomPollPeriod = TimeSpan.FromMilliseconds(20);

    private readonly JournalOptions _options;
    private readonly RetryPolicy _retry;
    private readonly SenderThrottle _throttle;
    private readonly Task _thread;
    private readonly ManualResetEventSlim _hasRecords = new(false, spinCount: 0);
    private readonly ManualResetEventSlim _advanced = new(false, spinCount: 0);
    private readonly SemaphoreSlim _queue = new(1);
    private readonly Lock _gate = new();

    // Guarded by _gate.
    private Group _gathering = new();
    private Task _newest = Task.CompletedTask;
    private volatile bool _stopping;

    // The segments up to this one take no more frames.
    private long _closedTo;

    // Owned by the journal's thread.
    private Group _writing = new();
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
            var onDisk = Segments.Items();
            FirstItem = Checkpoint.AtStart ?? onDisk?.First ?? 0;
            _end = new JournalEnd(
                Math.Max(FirstItem, onDisk?.End ?? 0),
                Segments.Numbers().LastOrDefault(),
                long.MaxValue
            );

            // A kill can leave a frame that was written and not synced. It will be stored, so it has to stay.
            if (_end.Segment > 0)
            {
                using var last = Disk.OpenToWrite(
                    JournalFormat.SegmentPath(options.Folder, _end.Segment),
                    FileMode.OpenOrCreate
                );
                Disk.Sync(last.SafeFileHandle);
            }
        }
        catch
        {
            Checkpoint.Dispose();
            throw;
        }

        _thread = Blocking.Run(WriteGroups);
    }

    /// <summary>The number of the first item that this run has to store: a recovered one, or the first new one.</summary>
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
    internal Task Synced => Volatile.Read(ref _newest);

    internal string Folder => _options.Folder;

    internal Checkpoint Checkpoint { get; }

    internal SegmentSet Segments { get; }

    internal JournalEnd End => _end;

    private bool IsGroupFull => _gathering.Bytes.WrittenCount >= GroupBytes;

    /// <summary>Back-pressure. Callers wait here before they read more input, and may then append one record.</summary>
    public ValueTask WaitForRoomAsync(CancellationToken cancel) => WaitForRoomAsync(null, cancel);

    /// <summary>Also waits while <paramref name="sender"/> has had more than its ration.</summary>
    public async ValueTask WaitForRoomAsync(object? sender, CancellationToken cancel)
    {
        while (!HasRoomFor(sender))
        {
            await (IsGroupFull ? _newest.WaitAsync(cancel) : Task.Delay(RoomPollPeriod, cancel));
        }
    }

    /// <summary>Waits, in order of arrival, while a working disk is the bottleneck. It promises no room, as the longer waits are left to <see cref="WaitForRoomAsync(object?, CancellationToken)"/>.</summary>
    public async ValueTask QueueForSyncAsync(CancellationToken cancel)
    {
        if (IsGroupFull || _queue.CurrentCount == 0)
        {
            await _queue.WaitAsync(cancel);
            while (IsGroupFull && Problem is null && !cancel.IsCancellationRequested)
            {
                await Synced.WaitAsync(RoomPollPeriod, cancel).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
            }

            _queue.Release();
        }
    }

    public bool HasRoomFor(object? sender) => HasRoom && (sender is null || !_throttle.MustWait(sender));

    /// <summary>Adds a record of <paramref name="items"/> items. The task ends once it, and every earlier one, is on disk.</summary>
    public Task Append(ReadOnlySpan<byte> record, int items, object? sender = null)
    {
        if (sender is not null)
        {
            _throttle.Charge(sender, record.Length);
        }

        lock (_gate)
        {
            ObjectDisposedException.ThrowIf(_stopping, this);
            if (items > 0)
            {
                _gathering.Bytes.Write(record);
                _gathering.Items += items;
                _newest = _gathering.Synced.Task;
                if (!_hasRecords.IsSet)
                {
                    _hasRecords.Set();
                }
            }

            return _newest;
        }
    }

    /// <summary>Begins a new segment, so that the older ones are deleted once they are stored. What it returns tells whether they are.</summary>
    internal Func<bool> RetireSegments()
    {
        lock (_gate)
        {
            var closedTo = _closedTo = _end.Segment;
            _hasRecords.Set();
            return () => Array.TrueForAll(Segments.Numbers(), number => number > closedTo);
        }
    }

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

    /// <summary>Blocks the journal's one reader until there are items from <paramref name="item"/> on, or retired segments to free.</summary>
    internal void WaitForItem(long item, CancellationToken cancel)
    {
        for (
            _advanced.Reset();
            _end.Item <= item && (_end.Segment <= Volatile.Read(ref _closedTo) || Segments.Numbers().Length < 2);
            _advanced.Reset()
        )
        {
            _advanced.Wait(cancel);
        }
    }

    private void WriteGroups()
    {
        for (var last = false; !last; )
        {
            _hasRecords.Wait();
            lock (_gate)
            {
                (_writing, _gathering) = (_gathering, _writing);
                _hasRecords.Reset();
                last = _stopping;
            }

            if (
                (_writing.Items > 0 || (_end.Segment > 0 && _end.Segment <= Volatile.Read(ref _closedTo)))
                && !TryCommit(_writing)
            )
            {
                _writing.Synced.SetCanceled();
                _gathering.Synced.SetCanceled();
                return;
            }

            _writing.Complete();
        }
    }

    private bool TryCommit(Group group)
    {
        while (true)
        {
            try
            {
                if (
                    _segment is null
                    || _segment.Length >= _options.SegmentSizeBytes
                    || _segment.Number <= Volatile.Read(ref _closedTo)
                )
                {
                    _segment?.Dispose();
                    _segment = new SegmentWriter(_options.Folder, _end.Segment + 1);
                    Segments.CheckVolume();
                }

                _segment.Commit(MemoryMarshal.AsMemory(group.Bytes.WrittenMemory).Span, _end.Item, group.Items);
                Segments.Grew(_segment.Number, _segment.Length);
                _end = new JournalEnd(_end.Item + group.Items, _segment.Number, _segment.Length);
                Interlocked.Increment(ref _syncs);
                _advanced.Set();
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

    private sealed class Group
    {
        public Group() => Bytes.Advance(JournalFormat.FrameHeaderBytes);

        public ArrayBufferWriter<byte> Bytes { get; } = new(64 << 10);

        public int Items { get; set; }

        public TaskCompletionSource Synced { get; private set; } =
            new(TaskCreationOptions.RunContinuationsAsynchronously);

        public void Complete()
        {
            Synced.SetResult();
            Synced = new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);
            Items = 0;
            Bytes.ResetWrittenCount();
            Bytes.Advance(JournalFormat.FrameHeaderBytes);
        }
    }
}
