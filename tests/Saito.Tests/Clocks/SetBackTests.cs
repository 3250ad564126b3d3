using Saito.Pipeline.Writing;
using static Saito.Tests.Clocks.WatchedPipeline;

namespace Saito.Tests.Clocks;

public sealed class SetBackTests : IDisposable
{
    private readonly WatchedPipeline _watched = new();

    public void Dispose() => _watched.Dispose();

    [Theory]
    [InlineData(8, 0, 1)]
    [InlineData(8, 5, 1)]
    [InlineData(8, -1, 1)]
    [InlineData(8, -4, 1)]
    [InlineData(3, 0, 1)]
    [InlineData(0, -1, 1)]
    [InlineData(0, -2, 1)]
    [InlineData(0, -3, 1)]
    [InlineData(0, -4, 1)]
    [InlineData(0, -7, 1)]
    [InlineData(0, -1, 0.1)]
    [InlineData(0, -5, 5)]
    [InlineData(-3600, -3603, 1)]
    public void AClockThatIsSetBackALittleLosesNothing(int aheadBefore, int aheadAfter, double period)
    {
        for (var index = 0; index < 80; index++)
        {
            var ahead = index < 20 ? aheadBefore : aheadAfter;
            _watched.SendHeartRate(index * period, Ts((index * period) + ahead), 60 + index);
        }

        Assert.Equal(new ReadingCounts(80, 80, 0, 0, 0), _watched.Settle());
        Assert.Equal(80, _watched.StoredAt().Count);
        Assert.Empty(_watched.Pipeline.Rejects());
    }

    [Fact]
    public void AClockThatIsCorrectedInStepsLosesNothing()
    {
        for (var second = 0; second < 40; second++)
        {
            var ahead = 9 - (second / 10 * 3);
            _watched.SendHeartRate(second, Ts(second + ahead), 60 + second);
        }

        Assert.Equal(new ReadingCounts(40, 40, 0, 0, 0), _watched.Settle());
    }

    [Fact]
    public void AClockThatWasALittleFastIsTakenAtItsWordOnceItIsRight()
    {
        for (var second = 0; second < 60; second++)
        {
            _watched.SendHeartRate(second, Ts(second < 20 ? second + 8 : second), 80);
        }

        _watched.Settle();
        Assert.Equal(Ts(59) * 1000, _watched.Pipeline.Readings("hr")[^1].Time);
        Assert.Null(_watched.Pipeline.Band.ClockProblem);
    }

    [Theory]
    [InlineData(0, 0.1)]
    [InlineData(0, 0.9)]
    [InlineData(1, 0.5)]
    [InlineData(7, 0.5)]
    public void OneMessageThatIsSentAgainWithAnotherValueIsAConflict(int age, double delay)
    {
        for (var second = 0; second < 30; second++)
        {
            _watched.SendHeartRate(second, Ts(second), 80);
            if (second == 10)
            {
                _watched.SendHeartRate(second + delay, Ts(second - age), 99);
            }
        }

        Assert.Equal(new ReadingCounts(31, 30, 0, 1, 0), _watched.Settle());
    }

    [Fact]
    public void AChannelThatLagsBehindAnotherKeepsItsExactTimes()
    {
        for (var second = 0; second < 30; second++)
        {
            if (second == 10)
            {
                _watched.Send(second, $$"""{"ts":{{Ts(second)}},"battery":90}""");
            }

            _watched.SendHeartRate(second, Ts(second - 1), 80);
        }

        _watched.Settle();
        var sent = Enumerable.Range(-1, 30).Select(second => Ts(second) * 1000);
        Assert.Equal(sent, _watched.Pipeline.Readings("hr").Select(reading => reading.Time));
    }
}
