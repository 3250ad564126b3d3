using System.Numerics;

namespace Saito.Classroom.Alerts.Rules.Movement;

/// <summary>Finds everyday rhythmic movement, for the tile's mark and the reports. It has no part in alerts.</summary>
internal static class Rhythm
{
    /// <summary>Four seconds, as rocking repeats only about once a second.</summary>
    public const int Samples = 4 * WristAxis.Hertz;

    private const int LongestPeriodSamples = 28;
    private const float LeastStrength = 0.08f;
    private const float LeastCorrelation = 0.35f;

    /// <summary>Quick strokes, which may be over before they fill the four seconds.</summary>
    public static bool IsFlapping(in WristWindow window) =>
        window.FastStrength > 0.2f && window.Purity > 0.45f && window.Hertz > 2.2f;

    /// <summary>Whether the movement swings away from itself and then matches itself again.</summary>
    public static bool Repeats(ReadOnlySpan<Vector3> recent)
    {
        if (recent.Length < Samples)
        {
            return false;
        }

        Span<Vector3> level = stackalloc Vector3[Samples];
        RemoveTrend(recent, level);
        var meanSquare = MeanProduct(level, lag: 0);
        if (meanSquare < LeastStrength * LeastStrength)
        {
            return false;
        }

        var hasSwungAway = false;
        for (var lag = 1; lag <= LongestPeriodSamples; lag++)
        {
            var correlation = MeanProduct(level, lag) / meanSquare;
            if (hasSwungAway && correlation > LeastCorrelation)
            {
                return true;
            }

            hasSwungAway |= correlation < 0;
        }

        return false;
    }

    // Takes away the least-squares line, which is gravity and any slow turn of the arm.
    private static void RemoveTrend(ReadOnlySpan<Vector3> samples, Span<Vector3> level)
    {
        const float Middle = (Samples - 1) / 2f;
        const float SumOfSquaredOffsets = Samples * ((Samples * Samples) - 1) / 12f;
        var mean = Vector3.Zero;
        var slope = Vector3.Zero;
        for (var index = 0; index < Samples; index++)
        {
            mean += samples[index] / Samples;
            slope += samples[index] * ((index - Middle) / SumOfSquaredOffsets);
        }

        for (var index = 0; index < Samples; index++)
        {
            level[index] = samples[index] - mean - (slope * (index - Middle));
        }
    }

    private static float MeanProduct(ReadOnlySpan<Vector3> level, int lag)
    {
        var sum = Vector3.Zero;
        for (var index = lag; index < Samples; index++)
        {
            sum += level[index] * level[index - lag];
        }

        return Vector3.Sum(sum) / (Samples - lag);
    }
}
