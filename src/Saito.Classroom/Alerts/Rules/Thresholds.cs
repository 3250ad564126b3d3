using Saito.Classroom.Alerts.Rules.Movement;
using Saito.Storage.School;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>The limits in force for a wearer: their own, or else the defaults for their age and phase.</summary>
public sealed class Thresholds
{
    public Thresholds(Wearer wearer)
    {
        var own = wearer.Limits ?? AlertLimits.None;
        var age = wearer.Age ?? 12;
        var moving = wearer.Phase == PhaseKind.Movement;
        var maximumRate = 208 - (0.7 * age);
        HeartRateHigh = own.HeartRateHigh ?? Math.Round(maximumRate * (moving ? 0.9 : 0.85));
        if (wearer.IsMeditating)
        {
            HeartRateHigh = own.HeartRateHighMeditating ?? Math.Min(HeartRateHigh, HighestRestingRate(age));
        }

        HeartRateUrgent = own.HeartRateUrgent ?? Math.Max(moving ? 195 : 180, HeartRateHigh + 5);
        HeartRateJumpFactor = own.HeartRateJumpFactor ?? 2.2;
        HeartRateLow = own.HeartRateLow ?? (age <= 10 ? 55 : 45);
        OxygenLow = own.OxygenLow ?? 92;
        var restingSystolicHigh = age <= 12 ? 130 : 140;
        SystolicHigh = own.SystolicHigh ?? (moving ? restingSystolicHigh + 30 : restingSystolicHigh);
        SystolicLow = own.SystolicLow ?? Math.Min(70 + (2 * age), 90);
        DiastolicHigh = own.DiastolicHigh ?? 90;
        DiastolicLow = own.DiastolicLow ?? 40;
        SkinTemperatureHigh = own.SkinTemperatureHigh ?? 38;
        CoreTemperatureHigh = own.CoreTemperatureHigh ?? (moving ? 38.5 : 38);
        RhythmicMovementG = own.RhythmicMovementG ?? 0.5;
        RhythmicMovementSeconds = Math.Clamp(own.RhythmicMovementSeconds ?? ShakingDetector.DefaultSeconds, 0, 45);
    }

    public double HeartRateHigh { get; }

    public double HeartRateUrgent { get; }

    public double HeartRateJumpFactor { get; }

    public double HeartRateLow { get; }

    public double OxygenLow { get; }

    public double SystolicHigh { get; }

    public double SystolicLow { get; }

    public double DiastolicHigh { get; }

    public double DiastolicLow { get; }

    public double SkinTemperatureHigh { get; }

    public double CoreTemperatureHigh { get; }

    public double RhythmicMovementG { get; }

    public double RhythmicMovementSeconds { get; }

    private static double HighestRestingRate(int age) =>
        age switch
        {
            < 5 => 160,
            <= 12 => 140,
            _ => 120,
        };
}
