namespace Saito.Classroom.Alerts.Rules.Movement;

/// <summary>Two seconds of wrist acceleration, in figures that do not depend on how the band's axes lie.</summary>
internal readonly record struct WristWindow
{
    public const int Samples = 2 * WristAxis.Hertz;

    /// <summary>When it ends.</summary>
    public long Time { get; init; }

    /// <summary>RMS about the mean of all axes together, in g.</summary>
    public float Strength { get; init; }

    /// <summary>The part of the strength at 1.5 Hz and above, in g.</summary>
    public float FastStrength { get; init; }

    /// <summary>The part below 1.5 Hz, in g: how much the arm's posture wanders.</summary>
    public float Wander { get; init; }

    /// <summary>The size of the mean acceleration, in g. It is 1 for an arm that stays in one place.</summary>
    public float MeanPull { get; init; }

    /// <summary>The strongest frequency from 1.5 Hz up.</summary>
    public float Hertz { get; init; }

    /// <summary>The share of the fast power that lies within half a hertz of that frequency.</summary>
    public float Purity { get; init; }

    /// <summary>The weakest half second over the strongest: near 1 if unbroken, near 0 for a burst.</summary>
    public float Evenness { get; init; }

    /// <summary>1 for movement along any one line, down to a third for movement in all directions.</summary>
    public float Straightness { get; init; }

    /// <summary>Whether the wrist came to rest for half a second, in the window's second half.</summary>
    public bool HasPause { get; init; }

    /// <summary>Whether the wrist was flapping, rocking or otherwise repeating itself, however gently.</summary>
    public bool IsRhythmic { get; init; }

    /// <summary>
    /// Strokes such as sawing: moderate, slowish and not along one line, with an arm that holds its posture as well
    /// as a working arm can. A convulsing arm wanders more, and a machine's shaking does not wander at all.
    /// </summary>
    public bool IsLikeWork =>
        Wander is > 0.015f and < 0.075f && Straightness < 0.88f && Hertz < 3.9f && Strength < 1.2f;
}
