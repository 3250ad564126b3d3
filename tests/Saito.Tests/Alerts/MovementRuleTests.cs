using System.Numerics;
using Saito.Classroom.Alerts.Rules;
using Saito.Harness;
using Saito.Storage;
using static Saito.Tests.Alerts.Signals;

namespace Saito.Tests.Alerts;

public sealed class MovementRuleTests
{
    private const int Onset = 20;

    public static TheoryData<int> Rates => [16, 20, 25, 32, 52, 100];

    [Theory]
    [MemberData(nameof(Rates))]
    public void AMinuteOfShakingIsOneUrgentAlertAfterHalfAMinute(int rate)
    {
        foreach (var hertz in new[] { 3.3, 3.75, 4, 5, 6 })
        {
            foreach (var strength in new[] { 0.7, 1.6 })
            {
                var alert = Assert.Single(Play(rate, Shaking(hertz, strength)));

                Assert.Equal((AlertKind.RhythmicMovement, Severity.Urgent), (alert.Kind, alert.Severity));
                Assert.InRange(SecondOf(alert.Start), Onset + 26, Onset + 32);
                Assert.NotNull(alert.End);
            }
        }
    }

    [Theory]
    [InlineData(16)]
    [InlineData(50)]
    public void ShakingInACircleIsUrgentToo(int rate)
    {
        static Vector3 Circle(double second) =>
            new((float)Math.Sin(Math.Tau * 3.5 * second), (float)Math.Cos(Math.Tau * 3.5 * second), 0);

        Assert.Single(Play(rate, Circle));
    }

    [Fact]
    public void ShakingThatLooksLikeSawingIsUrgentAfterAMinute()
    {
        static Vector3 Strokes(double second) =>
            new((float)Math.Sin(Math.Tau * 3.5 * second), 0.6f * (float)Math.Cos(Math.Tau * 3.5 * second), 0);

        var alerts = Play(32, second => Strokes(second) + Shaking(0.5, 0.04, seconds: 130)(second + Onset));

        Assert.InRange(SecondOf(Assert.Single(alerts).Start), 58, 64);
    }

    [Theory]
    [MemberData(nameof(Rates))]
    public void WalkingRunningAndATremorAreQuiet(int rate)
    {
        Assert.Empty(Play(rate, Shaking(hertz: 2, strength: 0.86)));
        Assert.Empty(Play(rate, Shaking(hertz: 2.9, strength: 1.9)));
        Assert.Empty(Play(rate, Shaking(hertz: 5, strength: 0.1)));
    }

    [Fact]
    public void WeakSlowShakingIsUrgentIfTheArmDriftsAboutUnlessTheStudentsOwnStrengthIsHigher()
    {
        static Vector3 Flail(double second) => Shaking(2.9, 0.35)(second) + Shaking(0.5, 0.2)(second);

        Assert.Single(Play(32, Flail));
        Assert.Empty(Play(32, Flail, new AlertLimits { RhythmicMovementG = 0.5 }));
    }

    [Fact]
    public void TwentySecondsOfFlappingAreNoAlert() => Assert.Empty(Play(32, Shaking(4, 1.5, seconds: 20)));

    [Fact]
    public void FlappingInBurstsIsNoAlertHoweverLongItGoesOn() => Assert.Empty(Play(32, Bursts));

    [Fact]
    public void TheWayTheBandLiesChangesNothing()
    {
        var turn = Quaternion.CreateFromYawPitchRoll(0.7f, 1.9f, -0.4f);

        var turned = Play(32, Shaking(3.4, 0.8), turn: turn);

        Assert.Equal(Summary([Assert.Single(Play(32, Shaking(3.4, 0.8)))]), Summary(turned));
    }

    [Theory]
    [InlineData(0.5, 4, 36)]
    [InlineData(2, 10, 40)]
    [InlineData(4, 12, 46)]
    public void DropoutsDelayTheAlertOnlyByWhatWasLost(double lostSeconds, int everySeconds, int latestSecond)
    {
        var alerts = Play(50, Shaking(4.2, 1), arrives: second => second % everySeconds >= lostSeconds);

        Assert.InRange(SecondOf(Assert.Single(alerts).Start), Onset + 26, Onset + latestSecond);
    }

    [Fact]
    public void ASlowSensorDoesNotTurnWalkingIntoShaking() => Assert.Empty(Play(4, Shaking(1, 1, seconds: 120)));

    [Theory]
    [InlineData(7)]
    [InlineData(30)]
    [InlineData(45)]
    public void AStudentsOwnLengthIsHowLongShakingMustLast(int seconds)
    {
        var alerts = Play(32, Shaking(4, 1), new AlertLimits { RhythmicMovementSeconds = seconds });

        Assert.InRange(SecondOf(Assert.Single(alerts).Start), Onset + seconds - 2, Onset + seconds + 2);
    }

    [Fact]
    public void AShortOwnLengthCountsBurstsToo() =>
        Assert.Single(Play(32, Bursts, new AlertLimits { RhythmicMovementSeconds = 7 }));

    [Fact]
    public void ALongOwnLengthAlertsForNothingThatTheDefaultLetsPass() =>
        Assert.Empty(Play(32, Bursts, new AlertLimits { RhythmicMovementSeconds = 35 }));

    [Fact]
    public void ALengthOfZeroSwitchesTheRuleOff() =>
        Assert.Empty(Play(32, Shaking(4, 1), new AlertLimits { RhythmicMovementSeconds = 0 }));

    [Fact]
    public void AStudentsOwnStrengthIsTheLeastThatAlerts()
    {
        Assert.Empty(Play(32, Shaking(4, 1), new AlertLimits { RhythmicMovementG = 1.2 }));
        Assert.Single(Play(32, Shaking(4, 0.3), new AlertLimits { RhythmicMovementG = 0.25 }));
    }

    [Fact]
    public void AccelerationInTheWrongUnitIsOneSensorFault() =>
        Assert.Equal(AlertKind.SensorFault, Assert.Single(Play(32, Shaking(1, 1000))).Kind);

    [Fact]
    public void StudentsWhoFlapAndRockInClassRaiseNoAlert()
    {
        var folder = Path.Combine(Repository.Recordings, "classroom-wrist");
        Assert.SkipUnless(Directory.Exists(folder), Repository.NoRecordings);

        var alerts = WristRecording.Classroom(folder).Select(AlertsOf).ToList();

        Assert.NotEmpty(alerts);
        Assert.All(alerts, Assert.Empty);
    }

    [Fact]
    public void MostMimickedConvulsionsAreUrgentInTimeAndOtherActivityIsNot()
    {
        var folder = Environment.GetEnvironmentVariable("SAITO_TEST_MIMICS");
        Assert.SkipUnless(Directory.Exists(folder), "Set SAITO_TEST_MIMICS to the folder of Epilepsy_TRAIN.ts.");

        var mimics = WristRecording
            .Mimics(Path.Combine(folder, "Epilepsy_TRAIN.ts"))
            .ToLookup(mimic => mimic.Group == WristRecording.Convulsion);

        var found = mimics[true]
            .Count(mimic => AlertsOf(mimic).Any(alert => alert.Start - mimic.Start <= 35 * UnixTime.Second));
        Assert.InRange(found, 26, 34);
        Assert.InRange(mimics[false].Count(mimic => AlertsOf(mimic).Count > 0), 0, 5);
    }

    private static List<Alert> AlertsOf(WristRecording recording) =>
        [
            .. AlertPreview
                .Run("band", Wearer.Unassigned, recording.Channels)
                .Where(alert => alert.Severity != Severity.Technical),
        ];

    /// <summary>A sine along one line, whose strength is in g RMS.</summary>
    private static Func<double, Vector3> Shaking(double hertz, double strength, int seconds = 60) =>
        second =>
        {
            var isOn = second >= Onset && second < Onset + seconds;
            var swing = isOn ? strength * Math.Sqrt(2) * Math.Sin(Math.Tau * hertz * second) : 0;
            return new Vector3(0.8f, 0.6f, 0) * (float)swing;
        };

    private static Vector3 Bursts(double second) => second % 4 < 3 ? Shaking(4, 1.2, 100)(second) : Vector3.Zero;

    private static IReadOnlyList<Alert> Play(
        int rate,
        Func<double, Vector3> movement,
        AlertLimits? limits = null,
        Quaternion? turn = null,
        Func<double, bool>? arrives = null
    )
    {
        Vector3 At(double second) => Vector3.Transform(movement(second) + Vector3.UnitZ, turn ?? Quaternion.Identity);
        bool Arrives(Sample<double> sample) =>
            arrives?.Invoke((double)(sample.Time - TestPipeline.Now) / UnixTime.Second) ?? true;

        var channels = "xyz".Select(
            (name, axis) => ($"acc_{name}", Wave(rate, 150, second => At(second)[axis]).Where(Arrives))
        );
        return AlertPreview.Run("band", new Wearer(Limits: limits), channels);
    }
}
