namespace Saito.Diagnostics.Drives;

/// <summary>How long requests took, in milliseconds.</summary>
public sealed record Latency(int Requests, double Mean, double Median, double P99, double P999, double Max)
{
    public static Latency Of(IEnumerable<double> milliseconds)
    {
        var sorted = milliseconds.Order().ToList();
        return new(sorted.Count, sorted.Average(), Rank(0.5), Rank(0.99), Rank(0.999), sorted[^1]);

        double Rank(double share) => sorted[(int)Math.Ceiling(share * sorted.Count) - 1];
    }
}

/// <summary>A kind of load on a drive.</summary>
public sealed record Pattern(bool IsRandom, int ReadPercent, int QueueDepth)
{
    /// <summary>Random requests are a database page, and sequential ones a stretch of a log or an archive.</summary>
    public int BlockBytes => IsRandom ? 8 << 10 : 128 << 10;
}

public sealed record PatternFigures(Pattern Pattern, double RequestsPerSecond, Latency Latency);

/// <param name="IsUncached">Whether the requests went past the page cache.</param>
/// <param name="Sync">A 4 KiB write and its sync, which is what an acknowledgement waits for.</param>
/// <param name="Patterns">The other loads.</param>
public sealed record DriveFigures(bool IsUncached, Latency Sync, List<PatternFigures> Patterns);
