namespace Saito.Classroom.Sway;

internal static class Butterworth
{
    /// <summary>
    /// Filters in place, to the fourth order, forwards and then backwards so that nothing is delayed.
    /// </summary>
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
        var gain = (1 - cos) / 2 * scale;
        var firstFeedback = -2 * cos * scale;
        var secondFeedback = (1 - (sin * damping)) * scale;
        var rest = values[0];
        var firstDelay = 0.0;
        var secondDelay = 0.0;
        foreach (ref var value in values.AsSpan())
        {
            var input = gain * (value - rest);
            var output = input + firstDelay;
            firstDelay = (2 * input) - (firstFeedback * output) + secondDelay;
            secondDelay = input - (secondFeedback * output);
            value = rest + output;
        }
    }
}
