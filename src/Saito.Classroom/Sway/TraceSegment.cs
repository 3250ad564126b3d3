using MathNet.Numerics;
using MathNet.Numerics.Interpolation;
using MathNet.Numerics.Statistics;
using Saito.Storage;

namespace Saito.Classroom.Sway;

/// <summary>A part of a trace that has no gap. Its times are in seconds from its start.</summary>
internal sealed record TraceSegment(double[] Times, double[] X, double[] Y)
{
    private const double SmoothHertz = 25;
    private const double MeanSeconds = 0.08;
    private const double CutoffHertz = 10;
    private const double ShortestGapSeconds = 0.25;
    private const double LongestGapSeconds = 3;
    private const int FewestSamples = 4;

    public double Period => Times[^1] / (Times.Length - 1);

    /// <summary>Each sample stands for one period, so 6,000 samples at 100 Hz are 60 s.</summary>
    public double Seconds => Times.Length * Period;

    public double PathLength =>
        Enumerable
            .Range(1, X.Length - 1)
            .Sum(index => Math.Sqrt(Square(X[index] - X[index - 1]) + Square(Y[index] - Y[index - 1])));

    public static List<TraceSegment> Split(List<SwayPoint> points)
    {
        // An upper quantile rather than the median, because samples that are stamped on receipt come in bursts.
        var usual = points.Zip(points.Skip(1), (first, second) => (double)(second.Time - first.Time)).Quantile(0.9);
        var gap = Math.Clamp(3 * usual, ShortestGapSeconds * UnixTime.Second, LongestGapSeconds * UnixTime.Second);
        var segments = new List<TraceSegment>();
        var start = 0;
        for (var end = 1; end <= points.Count; end++)
        {
            var isLast = end == points.Count;
            if (!isLast && points[end].Time - points[end - 1].Time <= gap)
            {
                continue;
            }

            var segment = From(points[start..end]);
            if (segment.Times.Length >= FewestSamples && segment.Times[^1] >= ShortestGapSeconds)
            {
                segments.Add(segment);
            }

            start = end;
        }

        return segments;
    }

    /// <summary>As many samples, evenly spaced.</summary>
    public TraceSegment Even() =>
        Resample(Generate.LinearSpaced(Times.Length, 0, Times[^1]), (line, time) => line.Interpolate(time));

    /// <summary>A moving mean at 25 Hz, then a low-pass filter. A slower trace is only evened out.</summary>
    public TraceSegment Smooth()
    {
        if (Period * CutoffHertz > 1)
        {
            return Even();
        }

        var smooth = Resample(
            Generate.LinearSpaced((int)Math.Round(Times[^1] * SmoothHertz) + 1, 0, Times[^1]),
            (line, time) =>
            {
                var from = Math.Max(0, time - (MeanSeconds / 2));
                var to = Math.Min(Times[^1], time + (MeanSeconds / 2));
                return line.Integrate(from, to) / (to - from);
            }
        );
        Butterworth.LowPass(smooth.X, CutoffHertz / SmoothHertz);
        Butterworth.LowPass(smooth.Y, CutoffHertz / SmoothHertz);
        return smooth;
    }

    private static TraceSegment From(List<SwayPoint> points) =>
        new(
            [.. points.Select(point => (double)(point.Time - points[0].Time) / UnixTime.Second)],
            [.. points.Select(point => point.X)],
            [.. points.Select(point => point.Y)]
        );

    private static double Square(double value) => value * value;

    private TraceSegment Resample(double[] times, Func<LinearSpline, double, double> valueAt)
    {
        return new(times, Of(X), Of(Y));

        // About the first value, so that a still trace stays exactly still.
        double[] Of(double[] values)
        {
            var line = LinearSpline.InterpolateSorted(Times, Array.ConvertAll(values, value => value - values[0]));
            return Array.ConvertAll(times, time => values[0] + valueAt(line, time));
        }
    }
}
