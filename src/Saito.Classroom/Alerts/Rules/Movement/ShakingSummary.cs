namespace Saito.Classroom.Alerts.Rules.Movement;

/// <summary>What a run of windows was like, taken together.</summary>
/// <param name="Median">The median of each figure, which a jolt or a radio's spike does not move.</param>
/// <param name="StartsShaking">Whether the shaking was there from the first seconds of the run.</param>
internal readonly record struct ShakingSummary(
    WristWindow Median,
    bool StartsShaking,
    double ShakingShare,
    double PauseShare
)
{
    public static ShakingSummary Of(
        ReadOnlySpan<WristWindow> windows,
        Func<WristWindow, double, bool> isShaking,
        double leastStrength
    )
    {
        var openingWindows = Math.Max(1, windows.Length / 15);
        var startsShaking = false;
        var shaking = 0;
        var pauses = 0;
        for (var index = 0; index < windows.Length; index++)
        {
            if (isShaking(windows[index], leastStrength))
            {
                shaking++;
                startsShaking |= index < openingWindows;
            }

            if (windows[index].HasPause)
            {
                pauses++;
            }
        }

        var median = new WristWindow
        {
            Strength = MedianOf(windows, window => window.Strength),
            Wander = MedianOf(windows, window => window.Wander),
            MeanPull = MedianOf(windows, window => window.MeanPull),
            Hertz = MedianOf(windows, window => window.Hertz),
            Purity = MedianOf(windows, window => window.Purity),
            Evenness = MedianOf(windows, window => window.Evenness),
            Straightness = MedianOf(windows, window => window.Straightness),
        };
        return new(median, startsShaking, (double)shaking / windows.Length, (double)pauses / windows.Length);
    }

    private static float MedianOf(ReadOnlySpan<WristWindow> windows, Func<WristWindow, float> figure)
    {
        Span<float> values = stackalloc float[windows.Length];
        for (var index = 0; index < windows.Length; index++)
        {
            values[index] = figure(windows[index]);
        }

        values.Sort();
        return (values[(values.Length - 1) / 2] + values[values.Length / 2]) / 2;
    }
}
