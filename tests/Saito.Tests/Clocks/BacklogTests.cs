using static Saito.Tests.Clocks.WatchedPipeline;

namespace Saito.Tests.Clocks;

public sealed class BacklogTests : IDisposable
{
    private const int Hour = 3600;

    private readonly WatchedPipeline _watched = new();

    public void Dispose() => _watched.Dispose();

    [Theory]
    [InlineData(1.1, 1)]
    [InlineData(2, 1)]
    [InlineData(1000, 1)]
    [InlineData(1.2, 10)]
    [InlineData(2, 20)]
    [InlineData(0.5, 1)]
    public void ABacklogRaisesNothingAndKeepsItsTimes(double speed, int batch)
    {
        for (var index = 0; index < 200; index++)
        {
            _watched.SendHeartRate(index / batch * batch / speed, Ts(index - Hour), 205);
        }

        Assert.Empty(_watched.Alerts);
        Assert.Equal(Range(-Hour, 200), _watched.StoredAt());
    }

    [Fact]
    public void HourlyUploadsThatAreEquallyLateKeepTheirTimes()
    {
        for (var hour = 0; hour < 3; hour++)
        {
            _watched.SendHeartRate(hour * Hour, Ts((hour * Hour) - 600), 80);
        }

        Assert.Equal([-600, Hour - 600, (2 * Hour) - 600], _watched.StoredAt());
    }

    [Fact]
    public void CloselySpacedReadingsThatDrainAtAboutRealTimeKeepTheirTimes()
    {
        // It starts slower than real time and ends faster, so that for a moment its average is exactly real time.
        var at = 0.0;
        for (var index = 0; index < 2000; index++)
        {
            at += index < 500 ? 0.011 : 0.009;
            _watched.SendHeartRate(at, Ts((index * 0.01) - Hour), 80);
        }

        Assert.Null(_watched.Pipeline.Band.ClockProblem);
    }

    [Theory]
    [InlineData(0, 1)]
    [InlineData(0, 5)]
    [InlineData(8 * Hour, 1)]
    [InlineData(8 * Hour, 5)]
    public void ABacklogInBetweenLiveReadingsIsDatedByTheSameClock(int slowBy, int speed)
    {
        for (var second = 0; second < 20; second++)
        {
            for (var index = second * speed; index < (second + 1) * speed; index++)
            {
                _watched.SendHeartRate(second, Ts(index - 600 - slowBy), 205);
            }

            _watched.SendHeartRate(second, Ts(second - slowBy), 80);
        }

        Assert.Empty(_watched.Alerts);
        Assert.Equal(Range(-600, 20 * speed).Concat(Range(0, 20)), _watched.StoredAt());
    }

    [Theory]
    [InlineData(Hour)]
    [InlineData(-300)]
    public void TheBacklogOfAKnownWrongClockIsCorrected(int slowBy)
    {
        for (var second = 0; second < 600; second++)
        {
            var isOffline = second >= 10;
            _watched.SendHeartRate(isOffline ? 600 : second, Ts(second - slowBy), second is > 100 and < 400 ? 205 : 80);
        }

        Assert.Empty(_watched.UrgentAt);
        Assert.Equal(Range(0, 600), _watched.StoredAt());
    }

    [Fact]
    public void AQueueThatDelaysASoundDeviceForAWhileChangesNoTime()
    {
        for (var second = 0; second < 60; second++)
        {
            _watched.SendHeartRate(second < 10 ? second : second + 20, Ts(second), 80);
        }

        Assert.Equal(Range(0, 60), _watched.StoredAt());
    }

    private static IEnumerable<double> Range(int start, int count) =>
        Enumerable.Range(start, count).Select(second => (double)second);
}
