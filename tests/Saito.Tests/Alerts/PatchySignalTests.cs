using Saito.Classroom.Alerts.Rules;
using static Saito.Tests.Alerts.Signals;

namespace Saito.Tests.Alerts;

public sealed class PatchySignalTests
{
    private readonly LiveBand _band = new();

    [Theory]
    [InlineData("hr", 205, 4, 11, "Urgent Tachycardia at 15")]
    [InlineData("hr", 205, 2, 13, "Urgent Tachycardia at 15")]
    [InlineData("hr", 30, 4, 11, "Urgent LowHeartRate at 15")]
    [InlineData("spo2", 80, 4, 11, "Urgent LowOxygen at 15")]
    [InlineData("core_temp", 40.1, 4, 11, "Urgent Overheating at 15")]
    public void EvidenceAddsUpAcrossGaps(string channel, double value, int on, int off, string expected)
    {
        _band.Stream(channel, 120, second => second % (on + off) < on ? value : null);

        Assert.Equal(expected, Summary(_band.HealthAlerts));
    }

    [Theory]
    [InlineData(new double[] { 205, 102 }, 5)]
    [InlineData(new double[] { 205, 140 }, 6)]
    [InlineData(new double[] { 205, 0 }, 6)]
    [InlineData(new double[] { 205, 205, 102, 102 }, 9)]
    [InlineData(new double[] { 205, 205, 205, 102, 102, 102 }, 8)]
    [InlineData(new double[] { 205, 205, 205, 205, 102, 102, 102, 102, 102, 102 }, 11)]
    [InlineData(new double[] { 205, 102, 102 }, 15)]
    [InlineData(new double[] { 90, 91, 205 }, 17)]
    public void EvidenceAddsUpAcrossWrongReadings(double[] cycle, int latestSecond)
    {
        _band.Stream("hr", 120, second => cycle[second % cycle.Length]);

        var alert = Assert.Single(_band.HealthAlerts);
        Assert.Equal(Severity.Urgent, alert.Severity);
        Assert.InRange(SecondOf(alert.Start), 5, latestSecond);
    }

    [Theory]
    [InlineData(new double[] { 85, 255 })]
    [InlineData(new double[] { 0, 255 })]
    [InlineData(new double[] { 0, 0, 0, 0, 255 })]
    [InlineData(new double[] { 85, 86, 255, 255, 85, 84 })]
    [InlineData(new double[] { 100, 101, 100, 200 })]
    [InlineData(new double[] { 205, 205, 85, 86, 85, 84, 85, 86, 85, 84 })]
    [InlineData(new double[] { 85, 86, 85, 230, 0, 0, 0, 0, 0, 0, 230, 85, 86, 85 })]
    public void StrayReadingsAddUpToNothing(double[] cycle)
    {
        _band.Stream("hr", 120, second => cycle[second % cycle.Length]);

        Assert.Empty(_band.HealthAlerts);
    }

    [Fact]
    public void EvidenceDoesNotOutlastALongGap()
    {
        _band.Stream("hr", 300, second => second % 100 < 4 ? 205 : null);

        Assert.Empty(_band.HealthAlerts);
    }

    [Fact]
    public void GoodReadingsAddUpAcrossGapsToo()
    {
        _band.Stream("hr", 10, _ => 205);
        _band.Stream("hr", 90, second => second % 15 < 4 ? 90 : null);

        Assert.NotNull(Assert.Single(_band.HealthAlerts).End);
    }

    [Theory]
    [InlineData(4, 1)]
    [InlineData(30, 2)]
    public void ASignalThatKeepsDroppingOutIsNotReportedAgainAndAgain(int secondsOn, int alerts)
    {
        _band.Stream("hr", 600, second => second % (secondsOn + 11) < secondsOn ? 85 + (second % 2) : null);

        Assert.Equal(Enumerable.Repeat(AlertKind.SignalLost, alerts), _band.Alerts.Select(alert => alert.Kind));
    }

    [Theory]
    [InlineData("hr", 85)]
    [InlineData("spo2", 97)]
    [InlineData("skin_temp", 33)]
    [InlineData("core_temp", 37)]
    public void AVitalSignThatStopsIsMissed(string channel, double value)
    {
        for (var second = 0; second < 60; second++)
        {
            _band.Send("acc_x", 1);
            _band.Stream(channel, 1, _ => second <= 20 ? value : null);
        }

        Assert.Equal("Technical SignalLost at 30", Summary(_band.Alerts));
        Assert.Equal(channel, _band.Alerts.Single().Channel);
    }

    [Theory]
    [InlineData(VitalSigns.HeartRate, "Technical SignalLost at 15")]
    [InlineData(VitalSigns.Oxygen, "Technical SignalLost at 60")]
    [InlineData(VitalSigns.HeartRate | VitalSigns.Oxygen, "Technical SignalLost at 15")]
    [InlineData(VitalSigns.None, "")]
    public void AnExpectedVitalSignThatNeverStartsIsMissed(VitalSigns signs, string expected)
    {
        var band = new LiveBand(signs);

        band.Stream("acc_x", 120, _ => 1);

        Assert.Equal(expected, Summary(band.Alerts));
    }

    [Fact]
    public void ADeviceThatSendsNothingIsOneAlert()
    {
        var band = new LiveBand(VitalSigns.HeartRate | VitalSigns.Oxygen);

        band.Pass(300);

        Assert.Equal("Technical SignalLost at 60", Summary(band.Alerts));
    }
}
