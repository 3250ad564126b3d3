using Microsoft.Extensions.Logging;
using Saito.Pipeline.Devices;
using Saito.Pipeline.Journal;
using Saito.Pipeline.Payloads;
using Saito.Pipeline.Records;
using Saito.Storage;
using Saito.Storage.Database;

namespace Saito.Pipeline.Writing;

/// <summary>Counts since start-up, those recovered from the journal included. <see cref="Received"/> is the sum of the rest.</summary>
public sealed record ReadingCounts(long Received, long Stored, long Duplicates, long Rejected, long Waiting);

/// <summary>
/// Moves the journal into the database, one batch at a time: read, sort, write in lanes, checkpoint.
/// While it is behind, the next batch is read as this one is written. Memory is those two however far behind the database is, because the journal is the queue.
/// </summary>
public sealed partial class ReadingWriter(
    JournalWriter journal,
    Store store,
    DeviceDirectory directory,
    WriterOptions options,
    TimeProvider clock,
    ILogger<ReadingWriter> log
)
{
    private const int BatchFrameBytes = 8 << 20;
    private static readonly TimeSpan PollPeriod = TimeSpan.FromMilliseconds(5);

    private readonly RetryPolicy _retry = new("Writing to the database", clock, log);
    private volatile Progress _progress = new(journal.FirstItem, 0, 0, 0, 0);
    private readonly object _hurry = new();
    private long _wantedItem;
    private long _recountedDuplicates;
    private long _recountedRejects;

    // Owned by the writer's thread, which lends them to the one that reads ahead.
    private readonly Record _record = new();
    private readonly SampleBatch<double> _readings = new();
    private readonly SampleBatch<string> _frames = new();
    private Tally _tally = new(clock, directory);
    private long _frameBytes;

    /// <summary>Why the database takes no readings, or null while it does.</summary>
    public string? Problem => _retry.Problem;

    public long UrgentFlushes => _progress.UrgentFlushes;

    public long NormalFlushes => _progress.NormalFlushes;

    public ReadingCounts Counts
    {
        get
        {
            var done = _progress;
            var end = journal.EndItem;
            var duplicates = done.Duplicates + Volatile.Read(ref _recountedDuplicates);
            var rejected = done.Rejected + Volatile.Read(ref _recountedRejects);
            return new(
                end - journal.FirstItem,
                done.Item - journal.FirstItem - duplicates - rejected,
                duplicates,
                rejected,
                end - done.Item
            );
        }
    }

    private bool IsBatchFull =>
        _readings.Count >= options.RowsFor(_readings.Series.Count) || _frameBytes >= BatchFrameBytes;

    /// <summary>Hurries the batch along and waits, at most <paramref name="patience"/>, until all that was appended is stored.</summary>
    public async Task<bool> CatchUpAsync(TimeSpan patience, CancellationToken cancel)
    {
        // A watcher sees a reading before it is synced, and may ask for it at once.
        var synced = journal.Synced;
        await synced.WaitAsync(patience, cancel).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        var (isWhole, wanted) = (synced.IsCompletedSuccessfully, journal.EndItem);
        lock (_hurry)
        {
            _wantedItem = Math.Max(_wantedItem, wanted);
            Monitor.Pulse(_hurry);
        }

        for (
            var start = clock.GetTimestamp();
            _progress.Item < wanted && Problem is null && clock.GetElapsedTime(start) < patience;

        )
        {
            await Task.Delay(PollPeriod, cancel);
        }

        return isWhole && _progress.Item >= wanted;
    }

    /// <summary>Runs until cancelled. What is not stored by then stays in the journal for the next start.</summary>
    public void Run(CancellationToken stop)
    {
        using var reader = new JournalReader(journal, OnDamage);
        try
        {
            Persist(() => reader.Commit(reader.Mark), stop);
            while (true)
            {
                journal.WaitForItem(_progress.Item, stop);
                Persist(() => Fill(reader), stop);
                var (urgent, mark, tally, done) = (IsBatchFull, reader.Mark, _tally, _progress);
                WriteBatch(reader, stop);
                Persist(() => reader.Commit(mark), stop);
                _progress = new Progress(
                    mark.Item,
                    done.Duplicates + tally.Duplicates,
                    done.Rejected + tally.Rejected,
                    done.UrgentFlushes + (urgent ? 1 : 0),
                    done.NormalFlushes + (urgent ? 0 : 1)
                );
                _retry.Succeeded();
                stop.ThrowIfCancellationRequested();
            }
        }
        catch (OperationCanceledException) when (stop.IsCancellationRequested) { }
    }

    /// <summary>Changes the counts for readings that fared otherwise once they had their right times.</summary>
    internal void Recount(long duplicates, long rejected)
    {
        Interlocked.Add(ref _recountedDuplicates, duplicates);
        Interlocked.Add(ref _recountedRejects, rejected);
    }

    private void Fill(JournalReader reader)
    {
        var start = clock.GetTimestamp();
        var lastArrival = start;
        while (true)
        {
            lastArrival = TryReadMore(reader) ? clock.GetTimestamp() : lastArrival;
            lock (_hurry)
            {
                if (
                    IsBatchFull
                    || journal.IsFull
                    || (_wantedItem > _progress.Item && _wantedItem <= reader.Position)
                    || clock.GetElapsedTime(start) >= options.BatchDelay
                    || clock.GetElapsedTime(lastArrival) >= options.QuietDelay
                )
                {
                    return;
                }

                // Polling spares the journal a thread to wake for each sync.
                Monitor.Wait(_hurry, _wantedItem > reader.Position ? TimeSpan.Zero : options.QuietDelay);
            }
        }
    }

    private bool TryReadMore(JournalReader reader)
    {
        var before = reader.Position;
        while (!IsBatchFull && reader.TryRead(out var frame))
        {
            Gather(frame.Records.Span);
        }

        return reader.Position > before;
    }

    private void Gather(ReadOnlySpan<byte> records)
    {
        while (!records.IsEmpty)
        {
            _record.Read(ref records, directory);
            foreach (var row in _record.Rows)
            {
                _readings.Add(_record.Series[row.Slot], row.Time, row.Value);
            }

            foreach (var frame in _record.Frames)
            {
                _frames.Add(_record.Series[frame.Slot], frame.Time, frame.Grid);
                _frameBytes += frame.Grid.Length;
            }

            foreach (var reject in _record.Rejects)
            {
                _tally.Add(reject);
            }
        }
    }

    private void WriteBatch(JournalReader reader, CancellationToken stop)
    {
        Persist(ResolveKeys, stop);
        var (isBehind, readings, frames, tally) = (IsBatchFull, _readings.TakeSorted(), _frames.TakeSorted(), _tally);
        (_tally, _frameBytes) = (new Tally(clock, directory), 0);
        var ahead = isBehind ? Blocking.Run(() => TryReadMore(reader)) : Task.CompletedTask;
        try
        {
            WriteLanes([.. Lane<double>.Deal(store.Hot.Readings, readings, options.Lanes, tally)], stop);
            WriteLanes([.. Lane<string>.Deal(store.Hot.Frames, frames, options.Lanes, tally)], stop);
            if (tally.Rejects.Count > 0)
            {
                Persist(() => store.Rejects.Add(tally.Rejects), stop);
            }
        }
        finally
        {
            Finish(ahead);
        }
    }

    private static void Finish(Task reading)
    {
        try
        {
            reading.GetAwaiter().GetResult();
        }
        catch (Exception error) when (Disk.IsFailure(error))
        {
            // Filling the batch meets it again, reports it and waits.
        }
    }

    private void ResolveKeys()
    {
        foreach (
            var unknown in _readings.Series.Concat(_frames.Series).Where(series => series.Key is null).Chunk(2_000)
        )
        {
            foreach (var (series, key) in unknown.Zip(store.Series.Resolve([.. unknown.Select(series => series.Name)])))
            {
                series.Key = key;
            }
        }
    }

    private void WriteLanes<T>(Lane<T>[] lanes, CancellationToken stop) =>
        Persist(
            () =>
            {
                if (lanes is [var only])
                {
                    only.Write();
                }
                else
                {
                    Task.WhenAll(lanes.Select(lane => Blocking.Run(lane.Write))).GetAwaiter().GetResult();
                }
            },
            stop
        );

    /// <summary>Tries a step until it works. Nothing that was acknowledged is ever given up.</summary>
    private void Persist(Action step, CancellationToken stop)
    {
        while (true)
        {
            try
            {
                step();
                return;
            }
            catch (Exception error) when (error is StoreException || Disk.IsFailure(error))
            {
                stop.WaitHandle.WaitOne(_retry.Failed(error));
                stop.ThrowIfCancellationRequested();
            }
        }
    }

    private void OnDamage(JournalDamage damage)
    {
        LogDamage(log, damage.Items, damage.KeptIn);
        var reason =
            $"The journal was damaged on disk, and these readings could not be read. Check the drive. The damaged files are in {damage.KeptIn}.";
        _tally.Add(
            Rejects.Of(clock.UnixNow(), "", "", [], reason) with
            {
                Readings = (int)Math.Min(damage.Items, int.MaxValue),
            }
        );
    }

    [LoggerMessage(
        LogLevel.Critical,
        "The journal is damaged: {Readings} readings fail their checksum. The rest is being stored. Check the drive. The files are kept in {Folder}."
    )]
    private static partial void LogDamage(ILogger log, long readings, string folder);

    private sealed record Progress(long Item, long Duplicates, long Rejected, long UrgentFlushes, long NormalFlushes);
}
