using System.Buffers;
using Saito.Storage;
using Saito.Storage.Catalog;
using Saito.Storage.Tables;

namespace Saito.Pipeline.Queries;

/// <summary>Which readings are wanted. A null name means all.</summary>
public sealed record ReadingFilter(string? Device, string? Channel, TimeRange Range);

/// <summary>Samples of one series in rising time. They last until the next page is asked for.</summary>
public readonly record struct Page<T>(SeriesName Series, ReadOnlyMemory<Sample<T>> Samples);

/// <summary>
/// Streams what is stored, by device, then channel, then time. Each page is a short query of its own,
/// so a slow reader holds no lock or connection. Enumerating blocks.
/// </summary>
public sealed class ReadingQuery(Store store)
{
    public IEnumerable<Page<double>> Readings(ReadingFilter filter) => Pages(store.Readings, filter);

    public IEnumerable<Page<string>> Frames(ReadingFilter filter) => Pages(store.Frames, filter);

    private IEnumerable<Page<T>> Pages<T>(SampleTable<T> table, ReadingFilter filter)
    {
        var page = ArrayPool<Sample<T>>.Shared.Rent(Values.PageRows<T>());
        foreach (var series in store.Series.Find(filter.Device, filter.Channel))
        {
            for (var left = filter.Range; !left.IsEmpty;)
            {
                var count = table.Read(series.Key, left, page);
                left = left with { From = count < page.Length ? left.To : page[^1].Time + 1 };
                yield return new Page<T>(series.Name, page.AsMemory(0, count));
            }
        }

        ArrayPool<Sample<T>>.Shared.Return(page, clearArray: !typeof(T).IsValueType);
    }
}
