namespace Saito.Diagnostics.Drives;

/// <summary>How long requests took, in milliseconds.</summary>
public sealed record Latency(int Requests, double Mean, double Median, double P99, double P999, double Max)
{
    public static Latency Of(IEnumerable<double> milliseconds)
    {
        var sorted = milliseconds.Order().ToList();
        return new(sorted.Count, sorted.Average(), Percentile(0.5), Percentile(0.99), Percentile(0.999), sorted[^1]);

        double Percentile(double share) => sorted[(int)Math.Ceiling(share * sorted.Count) - 1];
    }
}
