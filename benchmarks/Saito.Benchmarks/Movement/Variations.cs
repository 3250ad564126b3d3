using MathNet.Numerics.Interpolation;
using Saito.Harness;

namespace Saito.Benchmarks.Movement;

/// <summary>
/// A few adults' mimics are too alike to fit on, so each convulsion is also played weaker and slower.
/// </summary>
internal static class Variations
{
    public static IEnumerable<WristRecording> Of(WristRecording recording) =>
        [Vary(recording, strength: 0.7, speed: 1), Vary(recording, strength: 1, speed: 0.9)];

    private static WristRecording Vary(WristRecording recording, double strength, double speed)
    {
        double[] indexes = [.. Enumerable.Range(0, recording.Samples.Length).Select(index => (double)index)];
        var axes = new List<double[]>();
        for (var axis = 0; axis < 3; axis++)
        {
            var values = Array.ConvertAll(recording.Samples, sample => sample.Axes[axis]);
            var mean = values.Average();
            var curve = CubicSpline.InterpolateNaturalSorted(indexes, values);
            axes.Add(Array.ConvertAll(indexes, index => mean + (strength * (curve.Interpolate(index * speed) - mean))));
        }

        var samples = recording.Samples.Select(
            (sample, index) => (sample.Time, axes.Select(values => values[index]).ToArray())
        );
        return recording with { Samples = [.. samples] };
    }
}
