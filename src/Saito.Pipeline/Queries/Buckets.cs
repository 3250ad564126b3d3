using Saito.Storage;

namespace Saito.Pipeline.Queries;

/// <summary>The readings of one series in a stretch of time.</summary>
public readonly record struct Bucket(double Min, double Mean, double Max, long Count);

public static class Buckets
{
    /// <summary>Sums readings up in stretches of <paramref name="width"/>, counted from 1970. A bucket's time is its start, and empty ones are left out.</summary>
    public static IEnumerable<Page<Bucket>> Of(IEnumerable<Page<double>> pages, long width)
    {
        var open = default(Sample<Bucket>);
        var series = default(Storage.Catalog.SeriesName);
        var closed = new List<Sample<Bucket>>();
        foreach (var page in pages)
        {
            if (page.Series != series && open.Value.Count > 0)
            {
                yield return new Page<Bucket>(series, new[] { open });
                open = default;
            }

            series = page.Series;
            open = Add(open, page.Samples.Span, width, closed);
            yield return new Page<Bucket>(series, closed.ToArray());
            closed.Clear();
        }

        if (open.Value.Count > 0)
        {
            yield return new Page<Bucket>(series, new[] { open });
        }
    }

    private static Sample<Bucket> Add(
        Sample<Bucket> open,
        ReadOnlySpan<Sample<double>> samples,
        long width,
        List<Sample<Bucket>> closed
    )
    {
        var (start, (min, mean, max, count)) = open;
        foreach (var (time, value) in samples)
        {
            if (count > 0 && time - start < width)
            {
                // A running mean, as the sum of values near the largest double would overflow.
                count++;
                (min, mean, max) = (
                    Math.Min(min, value),
                    mean + ((value / count) - (mean / count)),
                    Math.Max(max, value)
                );
                continue;
            }

            if (count > 0)
            {
                closed.Add(new(start, new Bucket(min, mean, max, count)));
            }

            (start, min, mean, max, count) = (time - (time % width), value, value, value, 1);
        }

        return new(start, new Bucket(min, mean, max, count));
    }
}
