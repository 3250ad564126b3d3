using Saito.Classroom.Alerts.Rules;
using static Saito.Tests.Alerts.Signals;

namespace Saito.Tests.Alerts;

public sealed class MovementRuleTests
{
    private const int Onset = 20;

    public static TheoryData<int> Rates => [16, 20, 25, 32, 52, 100];

    [Theory]
    [MemberData(nameof(Rates))]
    public void ShakingIsOneUrgentAlertWithinTwelveSeconds(int rate)
    {
        foreach (var (hertz, strength) in new[] { (3.3, 0.7), (4.2, 1.6), (6, 1) })
        {
            var alert = Assert.Single(Shake(rate, hertz, strength));

            Assert.Equal((AlertKind.RhythmicMovement, Severity.Urgent), (alert.Kind, alert.Severity));
            Assert.InRange(SecondOf(alert.Start), Onset, Onset + 11);
            Assert.NotNull(alert.End);
        }
    }

    [Theory]
    [MemberData(nameof(Rates))]
    public void WalkingRunningAndATremorAreQuiet(int rate) =>
        Assert.All(new[] { (Hertz: 2.0, G: 0.86), (Hertz: 2.9, G: 1.9), (Hertz: 5.0, G: 0.1) }, activity =>
            Assert.Empty(Shake(rate, activity.Hertz, activity.G))
        );

    [Fact]
    public void AStudentsRuleCanBeTunedOrSwitchedOff()
    {
        Assert.Empty(Shake(32, 4, 1, new AlertLimits { RhythmicMovementSeconds = 0 }));
        Assert.Empty(Shake(32, 4, 1, new AlertLimits { RhythmicMovementG = 1.2 }));
        Assert.InRange(
            SecondOf(Assert.Single(Shake(32, 4, 1, new AlertLimits { RhythmicMovementSeconds = 30 })).Start),
            Onset + 29,
            Onset + 32
        );
    }

    [Fact]
    public void AccelerationInTheWrongUnitIsOneSensorFault() =>
        Assert.Equal(AlertKind.SensorFault, Assert.Single(Shake(32, 1, 1000)).Kind);

    private static IReadOnlyList<Alert> Shake(int rate, double hertz, double strength, AlertLimits? limits = null) =>
        AlertPreview.Run(
            "band",
            new Wearer(Limits: limits),
            new[] { ("acc_x", 0.8, 0), ("acc_y", 0.6, 0), ("acc_z", 0.0, 1) }.Select(axis =>
                (
                    axis.Item1,
                    Wave(rate, 100, second =>
                        axis.Item3
                        + (
                            second is >= Onset and < Onset + 40
                                ? axis.Item2 * strength * Math.Sqrt(2) * Math.Sin(2 * Math.PI * hertz * second)
                                : 0
                        )
                    )
                )
            )
        );
}
