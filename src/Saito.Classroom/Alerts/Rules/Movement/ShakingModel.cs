namespace Saito.Classroom.Alerts.Rules.Movement;

/// <summary>
/// Tells steady shaking, as in a convulsion, from flapping. The two are equally strong and fast, but flapping comes in
/// bursts with dead stops between them. docs/movement.md says how the four figures are fitted.
/// </summary>
/// <param name="LeastShakingShare">The share of the windows that must shake.</param>
/// <param name="MostPauseShare">The share of the windows that may hold a pause.</param>
/// <param name="LeastEvenness">Of the median window.</param>
/// <param name="LeastPurity">Of the median window.</param>
internal sealed partial record ShakingModel(
    double LeastShakingShare,
    double MostPauseShare,
    double LeastEvenness,
    double LeastPurity
)
{
    /// <summary>Just faster than an arm swings in running.</summary>
    public const double SlowestHertz = 3.1;

    // One window may be a little slower or a good deal weaker than the whole, as a convulsion waxes and wanes.
    public const double WeakestWindowShare = 0.5;
    private const double SlowestWindowHertz = 2.9;

    /// <summary>Whether a window, or the median of several, is strong and fast, and is not work.</summary>
    public static bool IsStrongShaking(in WristWindow window, double leastStrength) =>
        IsStrongAndFast(window, leastStrength) && !window.IsLikeWork;

    /// <summary>Whether a window could be part of a convulsion.</summary>
    public static bool IsShaking(WristWindow window, double leastStrength) =>
        window.FastStrength >= WeakestWindowShare * leastStrength && window.Hertz >= SlowestWindowHertz;

    public bool IsSteady(in ShakingSummary summary, double leastStrength) =>
        !summary.Median.IsLikeWork && IsSteadyEvenIfLikeWork(summary, leastStrength);

    public bool IsSteadyEvenIfLikeWork(in ShakingSummary summary, double leastStrength) =>
        summary.StartsShaking
        && IsStrongAndFast(summary.Median, leastStrength)
        && summary.ShakingShare >= LeastShakingShare
        && summary.PauseShare <= MostPauseShare
        && summary.Median.Evenness >= LeastEvenness
        && summary.Median.Purity >= LeastPurity;

    private static bool IsStrongAndFast(in WristWindow window, double leastStrength) =>
        window.Strength >= leastStrength && window.Hertz >= SlowestHertz;
}
