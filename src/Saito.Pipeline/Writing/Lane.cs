using System.Buffers;
using Saito.Storage;
using Saito.Storage.Tables;

namespace Saito.Pipeline.Writing;

/// <summary>
/// One thread's share of a batch. Lanes own disjoint series, so they never contend for a key.
/// <see cref="Write"/> can be called again after any failure, even one that left a commit in doubt.
/// </summary>
internal sealed class Lane<T>(SampleTable<T> table, List<Pending<T>> runs, Tally tally)
{
    // A smaller share is not worth a transaction of its own.
    private const int LeastRows = 4_096;
    private const int Attempts = 8;

    /// <summary>Deals sorted runs out to at most <paramref name="most"/> lanes, as stretches of keys of about equal size.</summary>
    public static IEnumerable<Lane<T>> Deal(SampleTable<T> table, List<Pending<T>> runs, int most, Tally tally)
    {
        var share = Math.Max(LeastRows, (runs.Sum(run => run.Samples.Count) + most - 1) / most);
        var (start, rows) = (0, 0);
        for (var i = 0; i < runs.Count; i++)
        {
            rows += runs[i].Samples.Count;
            if (rows >= share || i == runs.Count - 1)
            {
                yield return new Lane<T>(table, runs[start..(i + 1)], tally);
                (start, rows) = (i + 1, 0);
            }
        }
    }

    public void Write()
    {
        Write(runs);
        foreach (var repeats in runs.Select(run => run.Repeats).OfType<Pending<T>>())
        {
            DropStored(repeats);
            foreach (var sample in repeats.Samples)
            {
                tally.AddRefused(repeats.Series.Name, sample, "The database refused the first reading with this time.");
            }

            repeats.Samples = ArraySegment<Sample<T>>.Empty;
        }
    }

    private void Write(List<Pending<T>> part)
    {
        try
        {
            for (var attempt = 1; !TryInsertNew(part); attempt++)
            {
                // A replay, or another server with the same readings.
                part.ForEach(run => run.MayRepeat = true);
                if (attempt == Attempts)
                {
                    throw new StoreException(
                        StoreFault.Unavailable,
                        "Another writer keeps inserting the same readings first."
                    );
                }
            }
        }
        catch (StoreException error) when (error.Fault == StoreFault.RowRefused)
        {
            Isolate(part.FindAll(run => run.Samples.Count > 0), error.Message);
        }

        part.ForEach(run => run.Samples = ArraySegment<Sample<T>>.Empty);
    }

    private bool TryInsertNew(List<Pending<T>> part)
    {
        foreach (var run in part.Where(run => run.MayRepeat))
        {
            DropStored(run);
        }

        var rest = part.Where(run => run.Samples.Count > 0).Select(run => run.Run).ToList();
        return rest.Count == 0 || table.TryInsert(rest);
    }

    /// <summary>Halves the rows until the one that the database refuses stands alone.</summary>
    private void Isolate(List<Pending<T>> part, string refusal)
    {
        if (part is not [var run])
        {
            Write(part[..(part.Count / 2)]);
            Write(part[(part.Count / 2)..]);
        }
        else if (run.Samples is [var sample])
        {
            tally.AddRefused(run.Series.Name, sample, $"The database refused this reading. {refusal}");
        }
        else
        {
            var half = run.Samples.Count / 2;
            Write([new Pending<T>(run.Series, run.Samples[..half])]);
            run.Samples = run.Samples[half..];
            Write(part);
        }
    }

    /// <summary>Takes out of a run the samples whose keys the table has. Reads jump over stored stretches that the run does not touch.</summary>
    private void DropStored(Pending<T> run)
    {
        var samples = run.Samples;
        var page = ArrayPool<Sample<T>>.Shared.Rent(Values.PageRows<T>());
        var (next, kept) = (0, 0);
        try
        {
            while (next < samples.Count)
            {
                var size = Math.Min(Values.PageRows<T>(), samples.Count - next + 64);
                var stored = page.AsSpan(
                    0,
                    table.Read(
                        run.Run.Series,
                        new TimeRange(samples[next].Time, samples[^1].Time + 1),
                        new(page, 0, size)
                    )
                );
                var knownTo = stored.Length < size ? long.MaxValue : stored[^1].Time;
                for (; next < samples.Count && samples[next].Time <= knownTo; next++)
                {
                    if (!tally.TryAddRepeat(run.Series.Name, samples[next], ref stored))
                    {
                        samples[kept++] = samples[next];
                    }
                }
            }

            run.MayRepeat = false;
        }
        finally
        {
            // Also after a failed read, so that nothing is counted twice.
            samples[next..].CopyTo(samples[kept..]);
            run.Samples = samples[..(kept + samples.Count - next)];
            ArrayPool<Sample<T>>.Shared.Return(page, clearArray: !typeof(T).IsValueType);
        }
    }
}
