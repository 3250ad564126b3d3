using MathNet.Numerics.Statistics;

namespace Saito.Classroom.Sway;

public static class SwayAnalysis
{
    public const int FewestSeconds = 10;
    public const int FewestSamples = 20;
    public const int MostTracePoints = 600;

    private const double SettlingSeconds = 5;

    /// <summary>Null means that there is not enough data.</summary>
    /// <param name="points">In rising time, dropouts and all.</param>
    /// <param name="smooth">Whether to resample and filter first.</param>
    public static SwayMeasures? Measure(IReadOnlyList<SwayPoint> points, bool smooth = true)
    {
        var kept = Dropouts.Remove(points);
        var raw = kept.Count < FewestSamples ? [] : TraceSegment.Split(kept);
        var samples = raw.Sum(segment => segment.Times.Length);
        var seconds = raw.Sum(segment => segment.Seconds);
        if (samples < FewestSamples || !IsLongEnough(seconds))
        {
            return null;
        }

        var segments = smooth ? raw.ConvertAll(segment => segment.Smooth()) : raw;
        var x = Centred(segments.SelectMany(segment => segment.X));
        var y = Centred(segments.SelectMany(segment => segment.Y));
        var rmsX = x.RootMeanSquare();
        var rmsY = y.RootMeanSquare();
        var path = segments.Sum(segment => segment.PathLength);
        var distance = x.Zip(y, double.Hypot).Average();
        var settling = segments[0].Times.Count(time => time < SettlingSeconds);
        var settledX = x.Take(settling).Average();
        var settledY = y.Take(settling).Average();
        var ellipse = EllipseOf(x, y);
        return new SwayMeasures(
            samples,
            seconds,
            Gaps: segments.Count - 1,
            path,
            MeanVelocityCmPerS: path / seconds,
            distance,
            RmsDistanceCm: double.Hypot(rmsX, rmsY),
            rmsX,
            rmsY,
            RangeApCm: x.Max() - x.Min(),
            RangeMlCm: y.Max() - y.Min(),
            FarthestFromSettledCm: x.Zip(y, (back, side) => double.Hypot(back - settledX, side - settledY)).Max(),
            EllipseAreaCm2: Math.PI * ellipse.SemiMajorCm * ellipse.SemiMinorCm,
            MeanFrequencyHz: MeanFrequencyOfLongest(segments, areEven: smooth),
            RotationalFrequencyHz: path > 0 ? path / seconds / (2 * Math.PI * distance) : null,
            ellipse,
            Reduce(x, y, segments)
        );
    }

    private static double? MeanFrequencyOfLongest(List<TraceSegment> segments, bool areEven)
    {
        var longest = segments.MaxBy(segment => segment.Seconds)!;
        if (!IsLongEnough(longest.Seconds))
        {
            return null;
        }

        return Spectrum.MeanFrequency(areEven ? longest : longest.Even());
    }

    private static bool IsLongEnough(double seconds) => Math.Round(seconds, 1) >= FewestSeconds;

    private static double[] Centred(IEnumerable<double> axis)
    {
        var values = axis.ToArray();
        var mean = values.Mean();
        return Array.ConvertAll(values, value => value - mean);
    }

    private static SwayEllipse EllipseOf(double[] x, double[] y)
    {
        double count = x.Length;
        var quantile = (count - 2) / 2 * (Math.Pow(0.05, -2 / (count - 2)) - 1);
        var scale = 2 * quantile * (count - 1) * (count + 1) / (count * (count - 2));
        var xx = x.Variance();
        var yy = y.Variance();
        var xy = x.Covariance(y);

        // The eigenvalues of the covariance are middle ± spread.
        var middle = (xx + yy) / 2;
        var spread = double.Hypot((xx - yy) / 2, xy);
        return new(
            Math.Sqrt(scale * (middle + spread)),
            Math.Sqrt(scale * Math.Max(0, middle - spread)),
            double.RadiansToDegrees(Math.Atan2(2 * xy, xx - yy) / 2)
        );
    }

    private static List<TracePoint> Reduce(double[] x, double[] y, List<TraceSegment> segments)
    {
        var stride = (x.Length + MostTracePoints - 1) / MostTracePoints;
        var trace = new List<TracePoint>();
        var index = 0;
        var end = 0;
        foreach (var segment in segments)
        {
            end += segment.X.Length;
            for (var first = index; index < end; index += stride)
            {
                trace.Add(
                    new TracePoint(
                        Math.Round(x[index], 3),
                        Math.Round(y[index], 3),
                        AfterGap: index == first && index > 0
                    )
                );
            }
        }

        return trace;
    }
}
