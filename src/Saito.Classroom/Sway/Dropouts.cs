using MathNet.Numerics.Statistics;

namespace Saito.Classroom.Sway;

/// <summary>Leaves out the samples that say nothing of where a person stood.</summary>
internal static class Dropouts
{
    private const double LeastLoad = 20;
    private const double LeastShareOfUsualLoad = 0.25;
    private const double FarthestCm = 10_000;

    /// <summary>Also leaves out a sample that is no later than the one before.</summary>
    public static List<SwayPoint> Remove(IReadOnlyList<SwayPoint> points)
    {
        var usual = points
            .Where(point => point.Load >= LeastLoad)
            .Select(point => point.Load!.Value)
            .DefaultIfEmpty()
            .Median();
        var least = Math.Max(LeastLoad, LeastShareOfUsualLoad * usual);
        var kept = new List<SwayPoint>(points.Count);
        var previous = points.FirstOrDefault(point => point is not { X: 0, Y: 0 });
        foreach (var point in points)
        {
            // A plate that loses its load reports the origin. With no load to go by, the leap there gives it away.
            var lost = point.Load is { } load
                ? load < least
                : point is { X: 0, Y: 0 } && double.Hypot(previous.X, previous.Y) > 2;
            if (
                !lost
                && Math.Abs(point.X) + Math.Abs(point.Y) <= FarthestCm
                && (kept.Count == 0 || point.Time > previous.Time)
            )
            {
                kept.Add(previous = point);
            }
        }

        return kept;
    }
}
