namespace Saito.Classroom.Alerts.Rules.Movement;

/// <summary>
/// A convulsion may be weaker, slower and more ragged than <see cref="ShakingModel"/> asks. It then shows in an arm
/// that drifts about as it shakes, and hardly ever stops.
/// </summary>
internal static class Flailing
{
    /// <summary>In g RMS, for a student who has no strength of their own.</summary>
    public const double DefaultStrength = 0.3;

    private const double SlowestWindowHertz = 2.6;
    private const double SlowestHertz = 2.75;

    // Weak shaking that is faster than this is most often a hand flapping.
    private const double FastestHertz = 3.8;
    private const double LeastWander = 0.1;
    private const double LeastShakingShare = 0.6;
    private const double MostPauseShare = 0.1;
    private const double LeastEvenness = 0.4;
    private const double LeastPurity = 0.35;

    // A runner's arm swings round the shoulder, and so feels more than gravity on average. It is strong, too.
    private const double LeastRunningPull = 1.05;
    private const double LeastRunningStrength = 1.35;

    public static bool IsShaking(WristWindow window, double leastStrength) =>
        window.FastStrength >= ShakingModel.WeakestWindowShare * leastStrength && window.Hertz >= SlowestWindowHertz;

    public static bool IsSteady(in ShakingSummary summary, double leastStrength)
    {
        var median = summary.Median;
        var swingsLikeRunning = median.MeanPull >= LeastRunningPull || median.Strength >= LeastRunningStrength;
        var isRunning = median.Hertz < ShakingModel.SlowestHertz && swingsLikeRunning;
        return summary.StartsShaking
            && !isRunning
            && median.Strength >= leastStrength
            && median.Hertz >= SlowestHertz
            && median.Hertz < FastestHertz
            && median.Wander >= LeastWander
            && summary.ShakingShare >= LeastShakingShare
            && summary.PauseShare <= MostPauseShare
            && median.Evenness >= LeastEvenness
            && median.Purity >= LeastPurity;
    }
}
