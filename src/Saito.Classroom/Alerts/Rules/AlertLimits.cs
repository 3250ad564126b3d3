namespace Saito.Classroom.Alerts.Rules;

/// <summary>A student's own limits. Null leaves the default for their age and the lesson's phase.</summary>
public sealed record AlertLimits
{
    public static AlertLimits None { get; } = new();

    /// <summary>
    /// Beats a minute. In meditation the default still applies if it is lower, unless
    /// <see cref="HeartRateHighMeditating"/> is set.
    /// </summary>
    public double? HeartRateHigh { get; init; }

    public double? HeartRateHighMeditating { get; init; }

    public double? HeartRateUrgent { get; init; }

    /// <summary>How many times the recent rate counts as a sudden jump.</summary>
    public double? HeartRateJumpFactor { get; init; }

    public double? HeartRateLow { get; init; }

    /// <summary>Per cent.</summary>
    public double? OxygenLow { get; init; }

    /// <summary>mmHg.</summary>
    public double? SystolicHigh { get; init; }

    public double? SystolicLow { get; init; }

    public double? DiastolicHigh { get; init; }

    public double? DiastolicLow { get; init; }

    /// <summary>°C.</summary>
    public double? SkinTemperatureHigh { get; init; }

    public double? CoreTemperatureHigh { get; init; }

    /// <summary>The least strength of rhythmic movement, in g RMS.</summary>
    public double? RhythmicMovementG { get; init; }

    /// <summary>
    /// How long rhythmic movement must last, up to 45 s, whatever is learned or agrees. 0 switches the rule off.
    /// </summary>
    public double? RhythmicMovementSeconds { get; init; }
}
