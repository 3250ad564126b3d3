namespace Saito.Classroom.Sway;

internal static class Butterworth
{
    /// <summary>Filters in place, to the fourth order, forwards and then backwards so that nothing is delayed.</summary>
    /// <param name="values">Evenly spaced samples.</param>
    /// <param name="cutoff">As a share of the sample rate.</param>
    public static void LowPass(double[] values, double cutoff)
    {
        for (var pass = 0; pass < 2; pass++)
        {
            Section(values, cutoff, Math.Cos(Math.PI / 8));
            Section(values, cutoff, Math.Cos(3 * Math.PI / 8));
            Array.Reverse(values);
        }
    }

    // One biquad, which starts at rest on the first value.
    private static void Section(double[] values, double cutoff, double damping)
    {
        var (sin, cos) = Math.SinCos(2 * Math.PI * cutoff);
        var scale = 1 / (1 + (sin * damping));
        var (gain, first, second) = ((1 - cos) / 2 * scale, -2 * cos * scale, (1 - (sin * damping)) * scale);
        double rest = values[0],
            near = 0,
            far = 0;
        foreach (ref var value in values.AsSpan())
        {
            var input = gain * (value - rest);
            var output = input + near;
            (near, far, value) = ((2 * input) - (first * output) + far, input - (second * output), rest + output);
        }
    }
}
