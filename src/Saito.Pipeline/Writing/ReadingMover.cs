using Saito.Pipeline.Clocks;
using Saito.Pipeline.Devices;
using Saito.Storage;
using Saito.Storage.Catalog;
using Saito.Storage.Database;
using Saito.Storage.Tables;

namespace Saito.Pipeline.Writing;

/// <summary>
/// Gives their right times to the readings that were acknowledged before their device's clock was known to be wrong.
/// It inserts before it deletes, and deletes only rows that those readings made, so no failure can lose a reading.
/// </summary>
internal sealed class ReadingMover(DeviceDirectory directory, ReadingWriter writer, Store store, TimeProvider clock)
{
    private static readonly TimeSpan CatchUpTime = TimeSpan.FromSeconds(10);

    // What a failure left unfinished stays here, and is tried again before any more is taken on.
    // The newest goes first, as a clock that restarted may have put its readings where earlier ones belong.
    private readonly Stack<(Device Device, HeldReading[] Readings)> _written = new();

    /// <summary>Moves all that is waiting, if the database takes readings. It blocks, and is for one thread.</summary>
    public void MoveWaiting(CancellationToken stop)
    {
        if (_written.Count == 0)
        {
            TakeWritten(stop);
        }

        while (_written.TryPeek(out var next))
        {
            Move(next.Device, next.Readings);
            _written.Pop();
        }
    }

    private void TakeWritten(CancellationToken stop)
    {
        var count = directory.Moves.Count;
        if (count == 0 || !writer.CatchUpAsync(CatchUpTime, stop).GetAwaiter().GetResult())
        {
            return;
        }

        for (; count > 0 && directory.Moves.TryDequeue(out var move); count--)
        {
            var readings = move.Device.Clock.Release(move.Readings);
            _written.Push(
                (move.Device, Array.FindAll(readings, reading => reading.Outcome != WriteOutcome.NotWritten))
            );
        }
    }

    private void Move(Device device, HeldReading[] readings)
    {
        var unstored = new UnstoredSamples(clock);
        var oldConflicts = new HashSet<(string Device, string Topic, string Payload)>();
        foreach (var channel in readings.GroupBy(reading => (reading.Channel, IsFrame: reading.Grid is not null)))
        {
            var series = directory.Get(new SeriesName(device.Name, channel.Key.Channel));
            if (channel.Key.IsFrame)
            {
                Move(store.Hot.Frames, series, [.. channel], reading => reading.Grid!);
            }
            else
            {
                Move(store.Hot.Readings, series, [.. channel], reading => reading.Value);
            }
        }

        if (oldConflicts.Count > 0)
        {
            store.Rejects.Delete(reject => oldConflicts.Contains((reject.Device, reject.Topic, reject.Payload)));
        }

        if (unstored.Rejects.Count > 0)
        {
            store.Rejects.Add(unstored.Rejects);
        }

        writer.Recount(
            unstored.Duplicates - readings.Count(reading => reading.Outcome == WriteOutcome.Duplicate),
            unstored.Rejected - readings.Count(reading => reading.Outcome == WriteOutcome.Conflict)
        );

        void Move<T>(SampleTable<T> table, Series series, HeldReading[] held, Func<HeldReading, T> valueOf)
        {
            Insert(table, series, held.Select(reading => new Sample<T>(reading.RightTime, valueOf(reading))), unstored);
            DeleteOldRows(table, series.Key!.Value, held);
            foreach (var reading in held.Where(reading => reading.Outcome == WriteOutcome.Conflict))
            {
                var reject = unstored.Describe(series.Name, new Sample<T>(reading.StoredTime, valueOf(reading)), "");
                oldConflicts.Add((reject.Device, reject.Topic, reject.Payload));
            }
        }
    }

    private static void Insert<T>(
        SampleTable<T> table,
        Series series,
        IEnumerable<Sample<T>> samples,
        UnstoredSamples unstored
    )
    {
        var batch = new SampleBatch<T>();
        foreach (var sample in samples)
        {
            batch.Add(series, sample.Time, sample.Value);
        }

        new Lane<T>(table, batch.TakeSorted(), unstored).Write();
    }

    private static void DeleteOldRows<T>(SampleTable<T> table, SeriesKey series, HeldReading[] held)
    {
        var oldTimes = held.Where(reading => reading.Outcome == WriteOutcome.Inserted)
            .Select(reading => reading.StoredTime)
            .Except(held.Select(reading => reading.RightTime));
        table.Delete(series, oldTimes);
    }
}
