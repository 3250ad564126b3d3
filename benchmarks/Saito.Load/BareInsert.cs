using System.Diagnostics;
using Saito.Harness;
using Saito.Storage;
using Saito.Storage.Database;

namespace Saito.Load;

/// <summary>
/// The engine's ceiling: Saito's own bulk load of the same values, ready sorted, with nothing else running.
/// </summary>
internal static class BareInsert
{
    private const int Series = 320;

    /// <summary>Rows a second, with the better of a medium and a large batch.</summary>
    public static double BestRate(TimeSpan duration, string? sqlServer = null) =>
        Math.Max(Rate(64_000, duration / 2, sqlServer, 0), Rate(500_000, duration / 2, sqlServer, 100));

    private static double Rate(int batchRows, TimeSpan duration, string? sqlServer, int firstDevice)
    {
        using var folder = new Scratch();
        using var store = new Store(new StoreOptions { DataFolder = folder.Path, SqlServer = sqlServer });
        store.Prepare();
        var perSeries = batchRows / Series;
        var runs = Enumerable
            .Range(0, Series)
            .Select(series => new Run<double>(
                new(firstDevice + 1 + (series / 20), 1 + (series % 20)),
                new Sample<double>[perSeries]
            ))
            .ToList();
        var inserting = new Stopwatch();
        var batches = 0L;
        for (; inserting.Elapsed < duration; batches++)
        {
            foreach (var (series, samples) in runs)
            {
                for (var i = 0; i < perSeries; i++)
                {
                    var moment = (batches * perSeries) + i;
                    samples.AsSpan()[i] = new(
                        Workload.Start + (moment * 10_000),
                        Workload.Value(series.Device, (moment * 20) + series.Channel)
                    );
                }
            }

            inserting.Start();
            Report.Check(store.Hot.Readings.TryInsert(runs) ? 1 : 0, 1, "Batches inserted");
            inserting.Stop();
        }

        return batches * perSeries * Series / inserting.Elapsed.TotalSeconds;
    }
}
