using Saito.Classroom.Alerts.Rules;
using Saito.Storage;
using Saito.Storage.School;
using static Saito.Tests.Alerts.Signals;

namespace Saito.Tests.Alerts;

public sealed class VitalRuleTests
{
    [Theory]
    [InlineData("hr", new double[] { 100, 30, 190, 60 }, "Urgent Tachycardia at 35")]
    [InlineData("hr", new double[] { 55, 30, 165, 60 }, "Urgent Tachycardia at 35")]
    [InlineData("hr", new double[] { 70, 30, 240, 1, 70, 4, 240, 1, 70, 30, 0, 1, 70, 30 }, "")]
    [InlineData("hr", new double[] { 100, 30, 190, 3, 100, 1, 190, 3 }, "Urgent Tachycardia at 35")]
    [InlineData("hr", new double[] { 150, 30, 175, 20, 165, 40, 175, 20 }, "Warning Tachycardia at 45")]
    [InlineData("hr", new double[] { 150, 30, 175, 20, 190, 20 }, "Urgent Tachycardia at 55")]
    [InlineData("hr", new double[] { 190, 10, 100, 20, 190, 10 }, "Urgent Tachycardia at 5, Urgent Tachycardia at 35")]
    [InlineData("hr", new double[] { 60, 10, 42, 20 }, "Warning LowHeartRate at 25")]
    [InlineData("hr", new double[] { 60, 10, 30, 20 }, "Urgent LowHeartRate at 20")]
    [InlineData("hr", new double[] { 60, 10, 0, 60 }, "Technical SensorFault at 15")]
    [InlineData("hr", new double[] { 72, 300 }, "Technical SensorFault at 180")]
    [InlineData("hr", new double[] { 255, 60 }, "Technical SensorFault at 5")]
    [InlineData("hr", new double[] { 85, 30, 255, 60 }, "Technical SensorFault at 35")]
    [InlineData("hr", new double[] { 85, 30, 140, 1, 200, 1, 255, 60 }, "Urgent Tachycardia at 36")]
    [InlineData("hr", new double[] { 85, 30, 255, 1, 254, 1, 255, 3, 256, 1, 255, 30 }, "Urgent Tachycardia at 36")]
    [InlineData("hr", new double[] { 45, 4, 105, 60 }, "")]
    [InlineData("hr", new double[] { 45, 4, 205, 60 }, "Urgent Tachycardia at 9")]
    [InlineData("spo2", new double[] { 98, 600, 90, 20 }, "Warning LowOxygen at 615")]
    [InlineData("spo2", new double[] { 98, 10, 85, 20 }, "Urgent LowOxygen at 20")]
    [InlineData(
        "bp_sys",
        new double[] { 110, 1, 150, 2, 110, 1, 70, 1 },
        "Warning BloodPressure at 1, Urgent BloodPressure at 4"
    )]
    [InlineData("bp_sys", new double[] { 110, 1, 12, 1 }, "Technical SensorFault at 1")]
    [InlineData("core_temp", new[] { 37, 10, 38.2, 40 }, "Warning Overheating at 40")]
    [InlineData("core_temp", new[] { 37, 10, 40.1, 40 }, "Urgent Overheating at 20")]
    [InlineData("skin_temp", new[] { 32, 60, 37.6, 120 }, "")]
    [InlineData("skin_temp", new[] { 33, 10, 39.2, 40 }, "Urgent Overheating at 20")]
    [InlineData("skin_temp", new double[] { 33, 10, 220, 120, 33, 60 }, "Technical SensorFault at 10")]
    public void EachEpisodeIsOneAlertOnTime(string channel, double[] steps, string expected) =>
        Assert.Equal(expected, Summary(Run(channel, Steps(steps))));

    [Fact]
    public void ARateThatTriplesOverSecondsIsUrgentAndASprintIsNot()
    {
        var alert = Assert.Single(Run("hr", Wave(1, 120, second => 55 + (110 * Math.Clamp((second - 60) / 5, 0, 1)))));

        Assert.Equal(Severity.Urgent, alert.Severity);
        Assert.InRange(SecondOf(alert.Start), 60, 70);
        Assert.Empty(Run("hr", Wave(1, 180, second => 70 + (90 * Math.Clamp((second - 60) / 40, 0, 1)))));
    }

    [Fact]
    public void AnAlertSaysWhy()
    {
        var alert = Assert.Single(Run("hr", Steps(100, 30, 190, 10, 100, 20)));

        Assert.Equal(
            ("band", "hr", 190, 180, 30, 55),
            (alert.Device, alert.Channel, alert.Value, alert.Limit, SecondOf(alert.Since), SecondOf(alert.End!.Value))
        );
        Assert.Equal("Heart rate is 190 beats/min, over the limit of 180.", alert.Why);
    }

    [Fact]
    public void LimitsFollowAgePhaseAndTheStudentsOwn()
    {
        var (rate, skin) = (Steps(130, 30), Steps(33, 60, 37.5, 60));

        Assert.Empty(Run("hr", rate, new Wearer(15)));
        Assert.Empty(Run("hr", rate, new Wearer(8, Phase: PhaseKind.Sitting)));
        Assert.Equal(120, Assert.Single(Run("hr", rate, new Wearer(15, Phase: PhaseKind.Sitting))).Limit);
        Assert.Equal(
            125,
            Assert.Single(Run("hr", rate, new Wearer(15, new AlertLimits { HeartRateHigh = 125 }))).Limit
        );
        Assert.Equal(
            "Warning Overheating at 90",
            Summary(Run("skin_temp", skin, new Wearer(Phase: PhaseKind.Standing)))
        );
    }

    [Fact]
    public void TheTwoPressuresOfACuffShareAnEpisode()
    {
        Assert.Equal(
            "Warning BloodPressure at 1800",
            Summary(
                AlertPreview.Run(
                    "cuff",
                    Wearer.Unassigned,
                    [("bp_sys", Cuff(110, 150, 110, 110)), ("bp_dia", Cuff(70, 70, 95, 70))]
                )
            )
        );

        static IEnumerable<Sample<double>> Cuff(params double[] values) =>
            values.Select(
                (value, index) => new Sample<double>(TestPipeline.Now + (index * 30 * UnixTime.Minute), value)
            );
    }

    [Fact]
    public void AMatsFramesAreNotComparedWithItsLoad()
    {
        var onMat = new Wearer(Phase: PhaseKind.Standing, Place: Place.Mat);
        var load = Wave(10, 60, _ => 500).Skip(45);

        Assert.Empty(AlertPreview.Run("mat", onMat, [("grid", Steps(4300, 60)), ("load", load)]));
    }

    [Theory]
    [InlineData(PhaseKind.Sitting, Place.Seat, "Warning LeftPlace at 45")]
    [InlineData(PhaseKind.Standing, Place.Mat, "Warning LeftPlace at 45")]
    [InlineData(PhaseKind.Standing, Place.Seat, "")]
    [InlineData(PhaseKind.Movement, Place.Mat, "")]
    public void LeavingCountsOnlyAtThePlaceOfTheMeditation(PhaseKind phase, Place place, string expected) =>
        Assert.Equal(
            expected,
            Summary(Run("load", Steps(0, 10, 400, 18, 0, 2, 400, 10, 3, 30), new Wearer(Phase: phase, Place: place)))
        );
}
