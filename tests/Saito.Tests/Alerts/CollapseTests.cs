using Saito.Classroom.Alerts.Rules;
using static Saito.Tests.Alerts.Signals;

namespace Saito.Tests.Alerts;

public sealed class CollapseTests
{
    private const int FallStart = 30;

    [Theory]
    [InlineData("hr", 85, 0, 35, 42, AlertKind.LowHeartRate)]
    [InlineData("spo2", 98, 35, 88, 30, AlertKind.LowOxygen)]
    [InlineData("spo2", 98, 0, 88, 30, AlertKind.LowOxygen)]
    public void AFallAtAnyPaceIsUrgentAndNoFault(
        string channel,
        double from,
        double to,
        double urgentLimit,
        int fastestPace,
        AlertKind kind
    )
    {
        for (var pace = 2; pace <= fastestPace; pace++)
        {
            var fall = Wave(1, 400, second => Math.Clamp(from - (pace * (second - FallStart)), to, from));
            var urgentFrom = FallStart + ((from - urgentLimit) / pace);

            var alert = Assert.Single(Run(channel, fall));

            Assert.Equal((pace, kind, Severity.Urgent), (pace, alert.Kind, alert.Severity));
            Assert.InRange(SecondOf(alert.Start), urgentFrom, urgentFrom + 11);
        }
    }

    [Theory]
    [InlineData("hr", 85, 0, 30, 2)]
    [InlineData("hr", 85, 0, 10, 5)]
    [InlineData("hr", 85, 0, 5, 10)]
    [InlineData("spo2", 97, 35, 6, 10)]
    [InlineData("spo2", 97, 35, 6, 15)]
    public void AFallIsUrgentThoughASlowSensorSeesLittleOfIt(string channel, int from, int to, int pace, int period)
    {
        var fall = Wave(1.0 / period, 90, second => Math.Clamp(from - (pace * (second - FallStart)), to, from));

        Assert.Equal(Severity.Urgent, Assert.Single(Run(channel, fall)).Severity);
    }

    [Theory]
    [InlineData("hr", 85, 0)]
    [InlineData("hr", 85, 1)]
    [InlineData("spo2", 97, 0)]
    public void ASlowSensorThatComesOffIsOnlyAFault(string channel, int from, int to)
    {
        var readings = Wave(0.1, 90, second => second < FallStart ? from : to);

        Assert.Equal(AlertKind.SensorFault, Assert.Single(Run(channel, readings)).Kind);
    }

    [Theory]
    [InlineData("hr", 85, 5, 20, true)]
    [InlineData("hr", 85, 10, 5, true)]
    [InlineData("spo2", 97, 6, 43, true)]
    [InlineData("hr", 85, 60, 25, false)]
    [InlineData("spo2", 97, 3, 82, false)]
    public void SilenceIsUrgentOnlyAfterADeepFall(string channel, int from, int pace, int last, bool isUrgent)
    {
        var band = new LiveBand();
        band.Stream(channel, FallStart, _ => from);

        band.Stream(channel, 30, second => from - (pace * second) >= last ? from - (pace * second) : null);

        Assert.Equal(isUrgent, band.Alerts.Any(alert => alert.Severity == Severity.Urgent));
    }

    [Fact]
    public void AFallIsUrgentThoughTheSensorGivesUpHalfWay()
    {
        var alerts = Run("hr", Steps(85, 30, 60, 2, 44, 1, 40, 1, 34, 1, 31, 1, 0, 30));

        Assert.Equal("Urgent LowHeartRate at 37", Summary(alerts));
    }

    [Theory]
    [InlineData("hr", new double[] { 85, 30, 0, 60 })]
    [InlineData("hr", new double[] { 85, 30, 42, 1, 0, 60 })]
    [InlineData("hr", new double[] { 85, 30, 30, 1, 0, 60 })]
    [InlineData("hr", new double[] { 85, 30, 255, 1, 85, 1, 0, 60 })]
    [InlineData("hr", new double[] { 47, 30, 0, 60 })]
    [InlineData("hr", new double[] { 85, 30, 1, 60 })]
    [InlineData("spo2", new double[] { 97, 30, 0, 60 })]
    [InlineData("spo2", new double[] { 97, 30, 93, 1, 85, 1, 0, 60 })]
    public void ASensorThatComesOffIsOnlyAFault(string channel, double[] steps) =>
        Assert.Equal(AlertKind.SensorFault, Assert.Single(Run(channel, Steps(steps))).Kind);

    [Fact]
    public void ARecoveryIsNoJumpAndLeavesNoMarkOnTheNextFault()
    {
        var alerts = Run("hr", Steps(85, 30, 55, 1, 25, 1, 0, 120, 110, 30, 0, 30));

        Assert.Equal([AlertKind.LowHeartRate, AlertKind.SensorFault], alerts.Select(alert => alert.Kind));
    }
}
