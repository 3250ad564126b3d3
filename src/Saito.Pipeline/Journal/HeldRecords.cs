using System.Diagnostics;

namespace Saito.Pipeline.Journal;

/// <summary>
/// Records that arrived while the journal could not take them. They wait in memory, unacknowledged and in each
/// sender's order, so that a connection can go on being read and watched. Any thread may call any member.
/// </summary>
internal sealed class HeldRecords(PriorityReserve priority)
{
    private const long SenderLimitBytes = 1 << 20;

    // Priority senders are exempt, so that others cannot use up their room.
    private const long TotalLimitBytes = 32 << 20;

    // Roughly what the objects around a record take.
    private const int OverheadBytes = 200;

    private readonly Lock _gate = new();
    private readonly Dictionary<object, SenderQueue> _queues = [];
    private long _bytes;
    private long _lastProgress;

    public delegate Task Appender(ReadOnlySpan<byte> record, int items, object sender);

    public bool IsEmpty => Volatile.Read(ref _bytes) == 0;

    /// <summary>Ends once all that is held now is on disk.</summary>
    public Task AllSynced()
    {
        lock (_gate)
        {
            return Task.WhenAll(_queues.Values.Select(queue => queue.NewestSynced));
        }
    }

    /// <summary>A task that ends once a sender's held records are on disk, or null if it has none.</summary>
    public Task? SyncedOf(object sender)
    {
        if (IsEmpty)
        {
            return null;
        }

        lock (_gate)
        {
            return _queues.GetValueOrDefault(sender)?.NewestSynced;
        }
    }

    public bool HasRoomFor(object sender)
    {
        lock (_gate)
        {
            var ownBytes = _queues.GetValueOrDefault(sender)?.Bytes ?? 0;
            return ownBytes < SenderLimitBytes && (_bytes < TotalLimitBytes || priority.Includes(sender));
        }
    }

    /// <summary>For how long none of a sender's records has moved on or, if it has none, none of anyone's.</summary>
    public TimeSpan StuckTime(object sender)
    {
        lock (_gate)
        {
            return Stopwatch.GetElapsedTime(_queues.GetValueOrDefault(sender)?.LastProgress ?? _lastProgress);
        }
    }

    /// <summary>The task ends once the record is on disk.</summary>
    public Task Add(ReadOnlySpan<byte> record, int items, object sender)
    {
        var held = new Held(record.ToArray(), items, new(TaskCreationOptions.RunContinuationsAsynchronously));
        lock (_gate)
        {
            if (_bytes == 0)
            {
                _lastProgress = Stopwatch.GetTimestamp();
            }

            if (!_queues.TryGetValue(sender, out var queue))
            {
                queue = new SenderQueue();
                _queues[sender] = queue;
            }

            queue.Records.Enqueue(held);
            queue.NewestSynced = held.Synced.Task;
            queue.Bytes += held.SizeBytes;
            _bytes += held.SizeBytes;
            return held.Synced.Task;
        }
    }

    /// <summary>Hands on each sender's records for as long as <paramref name="mayAppend"/> allows.</summary>
    public void Release(Func<object, bool> mayAppend, Appender append)
    {
        lock (_gate)
        {
            foreach (var (sender, queue) in _queues)
            {
                while (queue.Records.Count > 0 && mayAppend(sender))
                {
                    var held = queue.Records.Dequeue();
                    _ = append(held.Bytes, held.Items, sender)
                        .ContinueWith(held.Synced.SetFromTask, TaskScheduler.Default);
                    queue.Bytes -= held.SizeBytes;
                    queue.LastProgress = Stopwatch.GetTimestamp();
                    _bytes -= held.SizeBytes;
                    _lastProgress = queue.LastProgress;
                }

                if (queue.Records.Count == 0)
                {
                    _queues.Remove(sender);
                }
            }
        }
    }

    private sealed record Held(byte[] Bytes, int Items, TaskCompletionSource Synced)
    {
        public long SizeBytes => Bytes.Length + OverheadBytes;
    }

    private sealed class SenderQueue
    {
        public Queue<Held> Records { get; } = [];

        public Task NewestSynced { get; set; } = Task.CompletedTask;

        public long Bytes { get; set; }

        public long LastProgress { get; set; } = Stopwatch.GetTimestamp();
    }
}
