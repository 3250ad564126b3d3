using Saito.Classroom.Alerts.Rules;
using static Saito.Tests.Alerts.Signals;

namespace Saito.Tests.Alerts;

public sealed class BacklogTests
{
    private const int OutageStart = 20;

    private readonly LiveBand _band = new();

    public static TheoryData<int, int> Outages { get; } =
        new()
        {
            { 40, 1000 },
            { 300, 1000 },
            { 40, 2 },
            { 300, 2 },
            { 300, 10 },
        };

    [Theory]
    [MemberData(nameof(Outages))]
    public void AnEpisodeThatIsOverRaisesNothing(int outageSeconds, int drainSpeed)
    {
        var outageEnd = OutageStart + outageSeconds;

        Drain(outageSeconds, drainSpeed, second => second >= outageEnd - 30 && second < outageEnd - 8);

        Assert.Empty(_band.HealthAlerts);
    }

    [Theory]
    [MemberData(nameof(Outages))]
    public void AnEpisodeThatLastsIntoThePresentIsRaisedWithItsBeginning(int outageSeconds, int drainSpeed)
    {
        var beginning = OutageStart + outageSeconds - 30;

        Drain(outageSeconds, drainSpeed, second => second >= beginning);

        var alert = Assert.Single(_band.HealthAlerts);
        Assert.Equal((Severity.Urgent, beginning), (alert.Severity, SecondOf(alert.Since)));
    }

    [Fact]
    public void AStreamThatIsAlwaysLateRaisesAtOnce()
    {
        _band.Pass(30);
        for (var second = 0; second < 25; second++)
        {
            _band.Send("hr", second < 20 ? 100 : 205, second);
            _band.Pass(1);
        }

        _band.Send("hr", 205, 25);

        Assert.Equal("Urgent Tachycardia at 25", Summary(_band.HealthAlerts));
    }

    [Fact]
    public void AnEpisodeInsideOneOfASensorsUsualBatchesIsRaised()
    {
        for (var second = 0; second < 120; second++)
        {
            _band.Pass(second % 30 == 0 ? 30 : 0);
            _band.Send("hr", second is >= 92 and < 102 ? 205 : 100, second);
        }

        Assert.Equal("Urgent Tachycardia at 97", Summary(_band.HealthAlerts));
    }

    [Fact]
    public void ALateMeasurementThatNothingFollowsIsRaised()
    {
        _band.Pass(40);
        _band.Send("bp_sys", 190, 0);
        _band.Pass(3);

        Assert.Equal("Urgent BloodPressure at 0", Summary(_band.HealthAlerts));
    }

    [Fact]
    public void AnotherSensorsBacklogDoesNotDelayThePulse()
    {
        _band.Pass(300);
        for (var second = 0; second <= 5; second++)
        {
            _band.Pass(1);
            _band.Send("acc_x", 1, second * 10);
            _band.Send("hr", 205);
        }

        Assert.Equal("Urgent Tachycardia at 306", Summary(_band.HealthAlerts));
    }

    /// <summary>Sends live, falls silent, and then sends so many readings a second until it is live again.</summary>
    private void Drain(int outageSeconds, int speed, Func<int, bool> isRacing)
    {
        _band.Stream("hr", OutageStart, _ => 100);
        _band.Pass(outageSeconds);
        var next = OutageStart;
        for (var round = 0; round < 2 * outageSeconds; round++)
        {
            for (var sent = 0; sent < speed && next <= _band.Second; sent++, next++)
            {
                _band.Send("hr", isRacing(next) ? 205 : 100, next);
            }

            _band.Pass(1);
        }
    }
}
