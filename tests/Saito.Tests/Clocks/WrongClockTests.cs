using Saito.Pipeline.Writing;
using static Saito.Tests.Clocks.ClockRig;

namespace Saito.Tests.Clocks;

public sealed class WrongClockTests : IDisposable
{
    private const int Hour = 3600;

    private readonly ClockRig _rig = new();

    public static TheoryData<string> Clocks => [.. WrongClock.All.Keys];

    public static TheoryData<string> Backends => Backend.All;

    public void Dispose() => _rig.Dispose();

    [Theory]
    [MemberData(nameof(Clocks))]
    public void TheAlertIsAsEarlyAsASoundDevicesWheneverTheDangerBegins(string clock)
    {
        foreach (var onset in new[] { 0, 7, 9 })
        {
            var start = _rig.Seconds;
            for (var second = 0; second < 25; second++)
            {
                var rate = second < onset ? 80 : 205;
                var ts = WrongClock.All[clock].Ts(Ts(start), second * 1000);
                _rig.SendHeartRate(start + second, Ts(start + second), rate + (second % 2), $"sound-{onset}");
                _rig.Send(start + second, $$"""{"ts":{{ts}},"hr":{{rate + (second % 2)}}}""", $"saito/wrong-{onset}");
            }

            var sound = Assert.Single(_rig.Alerts, entry => entry.Alert.Device == $"sound-{onset}");
            var wrong = Assert.Single(_rig.Alerts, entry => entry.Alert.Device == $"wrong-{onset}");
            Assert.Equal(sound.Alert.Severity, wrong.Alert.Severity);
            Assert.InRange(wrong.At, start + onset + 1, sound.At);
        }
    }

    [Theory]
    [MemberData(nameof(Clocks))]
    public void EveryReadingIsStoredAtTheTimeWhenItWasMeasured(string clock)
    {
        Stream(clock, seconds: 16);

        Assert.Equal(Seconds(16), _rig.StoredAt());
        Assert.Equal(new ReadingCounts(16, 16, 0, 0, 0), _rig.Settle());
        Assert.Empty(_rig.Pipeline.Rejects());
    }

    [Theory]
    [MemberData(nameof(Clocks))]
    public void TheFlagGivesTheCause(string clock)
    {
        Stream(clock, seconds: 16);

        Assert.Contains(WrongClock.All[clock].Flag, _rig.Pipeline.Band.ClockProblem, StringComparison.Ordinal);
    }

    [Theory]
    [InlineData(5)]
    [InlineData(10)]
    [InlineData(15)]
    public void ASlowSenderAlertsWithin20Seconds(int period)
    {
        for (var second = 0; second <= 20; second += period)
        {
            _rig.SendHeartRate(second, Ts(second - Hour), 205);
        }

        Assert.Single(_rig.UrgentAt);
    }

    [Theory]
    [InlineData(5)]
    [InlineData(10)]
    public void ASlowSenderWhoseFirstMessageIsDelayedAlertsWithin20Seconds(int period)
    {
        for (var second = 0; second <= 20; second += period)
        {
            _rig.SendHeartRate(Math.Max(1.5, second), Ts(second - Hour), 205);
        }

        Assert.Single(_rig.UrgentAt);
    }

    [Fact]
    public void AClockThatFreezesAsTheRateChangesOnceLosesNothing()
    {
        for (var second = 0; second < 40; second += 5)
        {
            _rig.SendHeartRate(second, Ts(Math.Min(second, 5)), second <= 5 ? 80 : 205);
            _rig.Settle();
        }

        Assert.Equal(Seconds(8).Select(index => index * 5), _rig.StoredAt());
    }

    [Fact]
    public void AJitteryNetworkDoesNotHideALiveStream()
    {
        var random = new Random(3);
        for (var second = 0; second < 19; second++)
        {
            _rig.SendHeartRate(second + (0.9 * random.NextDouble()), Ts(second - Hour), 205);
        }

        Assert.Single(_rig.UrgentAt);
    }

    [Fact]
    public void AFrozenClockWithAnUnchangingRateAlertsButIsStoredOnce()
    {
        for (var second = 0; second < 10; second++)
        {
            _rig.SendHeartRate(second, Ts(-Hour), 205);
        }

        Assert.Single(_rig.UrgentAt);
        Assert.Equal([-Hour], _rig.StoredAt());
    }

    [Theory]
    [InlineData(5)]
    [InlineData(10)]
    public void ASlowSenderWithAFrozenClockAndAnUnchangingRateAlertsWithin20Seconds(int period)
    {
        for (var second = 0; second <= 20; second += period)
        {
            _rig.SendHeartRate(second, Ts(-Hour), 205);
        }

        Assert.Single(_rig.UrgentAt);
    }

    [Fact]
    public void BatchesOfSeparateMessagesAreCorrected()
    {
        for (var second = 0; second < 15; second++)
        {
            _rig.SendHeartRate((second / 5 * 5) + 4, Ts(second - Hour), 205);
        }

        Assert.Equal(Seconds(15), _rig.StoredAt());
    }

    [Fact]
    public void ListsOfSamplesKeepTheirSpacing()
    {
        for (var second = 0; second < 6; second++)
        {
            _rig.Send(second + 0.5, $$"""{"ts":{{Ts(second - Hour)}},"hz":2,"cop_x":[1,2]}""");
        }

        Assert.Equal(Seconds(12).Select(index => index / 2), _rig.StoredAt("cop_x"));
    }

    [Fact]
    public void MatFramesAreMovedToo()
    {
        for (var second = 0; second < 6; second++)
        {
            _rig.Send(second, $$"""{"ts":{{Ts(second - Hour)}},"grid":[[{{second}}]]}""");
        }

        _rig.Settle();
        Assert.Equal(Seconds(6), _rig.Pipeline.Frames().Select(frame => Math.Round(SecondsOf(frame.Time), 1)));
    }

    [Fact]
    public void EachDeviceOfAGatewayHasItsOwnClock()
    {
        for (var second = 0; second < 6; second++)
        {
            var payload = $$"""{"a":[{"ts":{{Ts(second - Hour)}},"hr":80}],"b":[{"ts":{{Ts(second)}},"spo2":97}]}""";
            _rig.Send(second, payload, "v1/gateway/telemetry", _rig.Pipeline.Gateway());
        }

        Assert.Equal(Seconds(6), _rig.StoredAt("hr"));
        Assert.Null(_rig.Pipeline.Directory.Get("b").ClockProblem);
    }

    [Fact]
    public void AClockThatIsSetBackOverIdenticalReadingsLosesNeitherSet()
    {
        for (var second = 0; second < 40; second++)
        {
            _rig.SendHeartRate(second, Ts(second < 30 ? second : second - 20), 80);
        }

        Assert.Equal(Seconds(40), _rig.StoredAt());
    }

    [Theory]
    [InlineData("an-hour-slow")]
    [InlineData("local-time-east")]
    [InlineData("uptime-milliseconds")]
    [InlineData("set-back")]
    [InlineData("fast-then-right")]
    public void WhatIsSentAgainIsStoredOnce(string clock)
    {
        Stream(clock, seconds: 16);
        _rig.Settle();
        for (var second = 0; second < 16; second++)
        {
            SendReading(clock, second, at: 40);
        }

        Assert.Equal(new ReadingCounts(32, 16, 16, 0, 0), _rig.Settle());
    }

    [Theory]
    [MemberData(nameof(Backends))]
    public void WhatIsSentAgainAfterARestartIsStoredOnce(string store)
    {
        using var backend = new Backend(store);
        foreach (var isFirstRun in new[] { true, false })
        {
            using var rig = new ClockRig(backend);
            rig.File.Load();
            for (var second = 0; second < 8; second++)
            {
                rig.SendHeartRate(isFirstRun ? second : 60, Ts(second - Hour), 80 + second);
            }

            rig.File.SaveIfDue();
            Assert.Equal(Seconds(8), rig.StoredAt());
        }
    }

    private static IEnumerable<double> Seconds(int count) => Enumerable.Range(0, count).Select(index => (double)index);

    private void Stream(string clock, int seconds)
    {
        for (var second = 0; second < seconds; second++)
        {
            SendReading(clock, second, at: second);
        }
    }

    private void SendReading(string clock, int second, double at) =>
        _rig.Send(at, $$"""{"ts":{{WrongClock.All[clock].Ts(Ts(0), second * 1000)}},"hr":{{80 + second}}}""");
}
