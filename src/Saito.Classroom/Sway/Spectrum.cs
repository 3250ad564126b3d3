using System.Numerics;
using MathNet.Numerics;
using MathNet.Numerics.IntegralTransforms;

namespace Saito.Classroom.Sway;

internal static class Spectrum
{
    /// <summary>The mean frequency of each axis, weighted by its power. Null if neither moves.</summary>
    public static double? MeanFrequency(TraceSegment even)
    {
        var axes = new[] { even.X, even.Y }
            .Where(values => values.Max() > values.Min())
            .Select(Welch)
            .Where(power => power.Sum() > 0)
            .ToList();
        if (axes.Count == 0)
        {
            return null;
        }

        var binHertz = 1 / (even.Period * (even.Times.Length / 2));
        var weightedBins = axes.Sum(power => power.Sum() * MeanBin(power));
        return binHertz * weightedBins / axes.Sum(power => power.Sum());
    }

    private static double MeanBin(double[] power) =>
        Trapezoid([.. power.Select((value, bin) => value * bin)]) / Trapezoid(power);

    private static double Trapezoid(double[] values) => values.Sum() - ((values[0] + values[^1]) / 2);

    /// <summary>One-sided and unscaled, from half-length segments that overlap by half.</summary>
    private static double[] Welch(double[] values)
    {
        var length = values.Length / 2;
        var window = Window.HannPeriodic(length);
        var power = new double[(length / 2) + 1];
        for (var start = 0; start + length <= values.Length; start += length - (length / 2))
        {
            var segment = new ArraySegment<double>(values, start, length);
            var mean = segment.Average();
            var bins = segment.Select((value, index) => new Complex((value - mean) * window[index], 0)).ToArray();
            Fourier.Forward(bins, FourierOptions.NoScaling);
            for (var bin = 0; bin < power.Length; bin++)
            {
                var hasMirrorBin = bin != 0 && 2 * bin != length;
                power[bin] += bins[bin].MagnitudeSquared() * (hasMirrorBin ? 2 : 1);
            }
        }

        return power;
    }
}
