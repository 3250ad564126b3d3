using Saito.Pipeline.Payloads;
using Saito.Storage;
using Saito.Storage.Catalog;
using Saito.Storage.Database;

namespace Saito.Pipeline.Archiving;

/// <summary>Hot rows of one series within one UTC day.</summary>
internal sealed record HotRange(StoredSeries Series, TimeRange Range, long Rows);

/// <summary>What a job would move. The sizes are estimates.</summary>
public sealed record ArchivePreview(long Rows, int Days, long HotBytes, long TextBytes);

/// <summary>The hot rows before a time, found by seeks, and counted.</summary>
internal sealed record ArchivePlan(List<HotRange> Readings, List<HotRange> Frames)
{
    /// <summary>About the most that a reading takes in a table, with either store and key.</summary>
    public const int TableBytesPerReading = 40;

    // Until the archive has files to go by.
    public const double TextBytesPerReading = 5;
    private const double TextBytesPerFrame = 2_000;
    private const double TableBytesPerFrame = 6_000;

    public long Rows => Readings.Concat(Frames).Sum(stretch => stretch.Rows);

    public static ArchivePlan Of(Store store, TimeRange range, Action afterStep)
    {
        var series = store.Series.Find();
        return new(
            Find<double>(store, series, range, afterStep),
            Find<string>(store, series.FindAll(one => one.Name.Channel == MatFrame.Channel), range, afterStep)
        );
    }

    public ArchivePreview Preview(Store store)
    {
        var parts = store.Parts.All().ToLookup(part => part.Frames);
        var (readings, frames) = (Readings.Sum(stretch => stretch.Rows), Frames.Sum(stretch => stretch.Rows));
        return new ArchivePreview(
            Rows,
            Readings.Concat(Frames).DistinctBy(stretch => UnixTime.StartOfDay(stretch.Range.From)).Count(),
            (long)(
                (readings * TableBytesPerReading) + (frames * Mean(true, part => part.TableBytes, TableBytesPerFrame))
            ),
            (long)(
                (readings * Mean(false, part => part.FileBytes, TextBytesPerReading))
                + (frames * Mean(true, part => part.FileBytes, TextBytesPerFrame))
            )
        );

        double Mean(bool ofFrames, Func<Storage.Archive.Part, long> bytes, double ifNone) =>
            parts[ofFrames].Any(part => part.Samples > 0)
                ? (double)parts[ofFrames].Sum(bytes) / parts[ofFrames].Sum(part => part.Samples)
                : ifNone;
    }

    private static List<HotRange> Find<T>(Store store, List<StoredSeries> all, TimeRange range, Action afterStep)
    {
        var (table, first, stretches) = (store.Hot.Of<T>(), new Sample<T>[1], new List<HotRange>());
        foreach (var series in all)
        {
            for (var left = range; !left.IsEmpty && table.Read(series.Key, left, first) > 0; afterStep())
            {
                var day = left.Within(TimeRange.DayOf(first[0].Time));
                stretches.Add(new HotRange(series, day, table.Count(series.Key, day)));
                left = left with { From = day.To };
            }
        }

        return stretches;
    }
}
