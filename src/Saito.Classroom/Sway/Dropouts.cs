using MathNet.Numerics.Statistics;

namespace Saito.Classroom.Sway;

/// <summary>Leaves out the samples that say nothing of where a person stood.</summary>
internal static class Dropouts
{
    private const double LeastLoad = 20;
    private const double LeastShareOfUsualLoad = 0.25;
    private const double FarthestCm = 10_000;
    private const double LongestStepCm = 2;

    /// <summary>Also leaves out a sample that is no later than the one before.</summary>
    public static List<SwayPoint> Remove(IReadOnlyList<SwayPoint> points)
    {
        var loads = points.Where(point => point.Load >= LeastLoad).Select(point => point.Load!.Value);
        var usualLoad = loads.DefaultIfEmpty().Median();
        var leastLoad = Math.Max(LeastLoad, LeastShareOfUsualLoad * usualLoad);
        var kept = new List<SwayPoint>(points.Count);
        var previous = points.FirstOrDefault(point => !IsAtOrigin(point));
        foreach (var point in points)
        {
            var isPossible = Math.Abs(point.X) + Math.Abs(point.Y) <= FarthestCm;
            var isInOrder = kept.Count == 0 || point.Time > previous.Time;
            if (isPossible && isInOrder && !HasLostLoad(point, previous, leastLoad))
            {
                kept.Add(point);
                previous = point;
            }
        }

        return kept;
    }

    private static bool HasLostLoad(SwayPoint point, SwayPoint previous, double leastLoad)
    {
        if (point.Load is { } load)
        {
            return load < leastLoad;
        }

        // A plate that loses its load reports the origin. With no load to go by, the leap there gives it away.
        return IsAtOrigin(point) && double.Hypot(previous.X, previous.Y) > LongestStepCm;
    }

    private static bool IsAtOrigin(SwayPoint point) => point.X == 0 && point.Y == 0;
}
