using Saito.Pipeline.Payloads;
using Saito.Storage;
using Saito.Storage.Archive;
using Saito.Storage.Catalog;
using Saito.Storage.Database;

namespace Saito.Pipeline.Archiving;

/// <summary>The rows of the hot table that a job is to move, by series and day.</summary>
internal sealed record ArchivePlan(List<HotRange> Readings, List<HotRange> Frames)
{
    /// <summary>About the most that a reading takes in a table, with either store and key.</summary>
    public const int TableBytesPerReading = 40;

    // Estimates for an archive that has no files to measure yet.
    public const double TextBytesPerReading = 5;
    private const double TextBytesPerFrame = 2_000;
    private const double TableBytesPerFrame = 6_000;

    public long Rows => Readings.Concat(Frames).Sum(range => range.Rows);

    public static ArchivePlan Of(Store store, TimeRange range, Action afterStep)
    {
        var allSeries = store.Series.Find();
        var matSeries = allSeries.FindAll(series => series.Name.Channel == MatFrame.Channel);
        var readings = FindHotRanges<double>(store, allSeries, range, afterStep);
        var frames = FindHotRanges<string>(store, matSeries, range, afterStep);
        return new ArchivePlan(readings, frames);
    }

    public ArchivePreview Preview(Store store)
    {
        var parts = store.Parts.All();
        var readingParts = parts.FindAll(part => !part.Frames);
        var frameParts = parts.FindAll(part => part.Frames);
        var textPerReading = BytesPerRow(readingParts, part => part.FileBytes) ?? TextBytesPerReading;
        var textPerFrame = BytesPerRow(frameParts, part => part.FileBytes) ?? TextBytesPerFrame;
        var tablePerFrame = BytesPerRow(frameParts, part => part.TableBytes) ?? TableBytesPerFrame;

        var readings = Readings.Sum(range => range.Rows);
        var frames = Frames.Sum(range => range.Rows);
        var days = Readings.Concat(Frames).DistinctBy(range => range.Day).Count();
        var hotBytes = (readings * TableBytesPerReading) + (frames * tablePerFrame);
        var textBytes = (readings * textPerReading) + (frames * textPerFrame);
        return new ArchivePreview(Rows, days, (long)hotBytes, (long)textBytes);
    }

    private static double? BytesPerRow(List<Part> parts, Func<Part, long> bytes)
    {
        var rows = parts.Sum(part => part.Samples);
        return rows > 0 ? (double)parts.Sum(bytes) / rows : null;
    }

    /// <summary>Seeks to each series' first row, counts that day, and seeks again. Empty days cost nothing.</summary>
    private static List<HotRange> FindHotRanges<T>(
        Store store,
        List<StoredSeries> allSeries,
        TimeRange range,
        Action afterStep
    )
    {
        var table = store.Hot.Of<T>();
        var firstRow = new Sample<T>[1];
        var found = new List<HotRange>();
        foreach (var series in allSeries)
        {
            var remaining = range;
            while (!remaining.IsEmpty && table.Read(series.Key, remaining, firstRow) > 0)
            {
                var day = remaining.Within(TimeRange.DayOf(firstRow[0].Time));
                found.Add(new HotRange(series, day, table.Count(series.Key, day)));
                remaining = remaining with { From = day.To };
                afterStep();
            }
        }

        return found;
    }
}
