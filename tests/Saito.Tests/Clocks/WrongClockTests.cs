using Saito.Pipeline.Writing;
using static Saito.Tests.Clocks.WatchedPipeline;

namespace Saito.Tests.Clocks;

public sealed class WrongClockTests : IDisposable
{
    private const int Hour = 3600;

    private readonly WatchedPipeline _watched = new();

    public static TheoryData<string> Clocks => [.. WrongClock.All.Keys];

    public static TheoryData<string> Backends => Backend.All;

    public void Dispose() => _watched.Dispose();

    [Theory]
    [MemberData(nameof(Clocks))]
    public void TheAlertIsAsEarlyAsASoundDevicesWheneverTheDangerBegins(string clock)
    {
        foreach (var onset in new[] { 0, 7, 9 })
        {
            var start = _watched.Seconds;
            for (var second = 0; second < 25; second++)
            {
                var rate = second < onset ? 80 : 205;
                var ts = WrongClock.All[clock].Ts(Ts(start), second * 1000);
                _watched.SendHeartRate(start + second, Ts(start + second), rate + (second % 2), $"sound-{onset}");
                _watched.Send(
                    start + second,
                    $$"""{"ts":{{ts}},"hr":{{rate + (second % 2)}}}""",
                    $"saito/wrong-{onset}"
                );
            }

            var sound = Assert.Single(_watched.Alerts, entry => entry.Alert.Device == $"sound-{onset}");
            var wrong = Assert.Single(_watched.Alerts, entry => entry.Alert.Device == $"wrong-{onset}");
            Assert.Equal(sound.Alert.Severity, wrong.Alert.Severity);
            Assert.InRange(wrong.At, start + onset + 1, sound.At);
        }
    }

    [Theory]
    [MemberData(nameof(Clocks))]
    public void EveryReadingIsStoredAtTheTimeWhenItWasMeasured(string clock)
    {
        Stream(clock, seconds: 16);

        Assert.Equal(Seconds(16), _watched.StoredAt());
        Assert.Equal(new ReadingCounts(16, 16, 0, 0, 0), _watched.Settle());
        Assert.Empty(_watched.Pipeline.Rejects());
    }

    [Theory]
    [MemberData(nameof(Clocks))]
    public void TheFlagGivesTheCause(string clock)
    {
        Stream(clock, seconds: 16);

        Assert.Contains(WrongClock.All[clock].Flag, _watched.Pipeline.Band.ClockProblem, StringComparison.Ordinal);
    }

    [Theory]
    [InlineData(5)]
    [InlineData(10)]
    [InlineData(15)]
    public void ASlowSenderAlertsWithin20Seconds(int period)
    {
        for (var second = 0; second <= 20; second += period)
        {
            _watched.SendHeartRate(second, Ts(second - Hour), 205);
        }

        Assert.Single(_watched.UrgentAt);
    }

    [Theory]
    [InlineData(5)]
    [InlineData(10)]
    public void ASlowSenderWhoseFirstMessageIsDelayedAlertsWithin20Seconds(int period)
    {
        for (var second = 0; second <= 20; second += period)
        {
            _watched.SendHeartRate(Math.Max(1.5, second), Ts(second - Hour), 205);
        }

        Assert.Single(_watched.UrgentAt);
    }

    [Fact]
    public void AClockThatFreezesAsTheRateChangesOnceLosesNothing()
    {
        for (var second = 0; second < 40; second += 5)
        {
            _watched.SendHeartRate(second, Ts(Math.Min(second, 5)), second <= 5 ? 80 : 205);
            _watched.Settle();
        }

        Assert.Equal(Seconds(8).Select(index => index * 5), _watched.StoredAt());
    }

    [Theory]
    [InlineData(0.9, 1)]
    [InlineData(1.5, 1)]
    [InlineData(2, 1)]
    [InlineData(2, 0.9)]
    public void AJitteryNetworkDoesNotHideALiveStreamFor20Seconds(double jitter, double clockSpeed)
    {
        for (var seed = 0; seed < 100; seed++)
        {
            var random = new Random(seed);
            var start = _watched.Seconds;
            for (var second = 0; second + jitter <= 20; second++)
            {
                var at = Math.Max(_watched.Seconds, start + second + (jitter * random.NextDouble()));
                _watched.SendHeartRate(at, Ts(start + (second * clockSpeed) - Hour), 205, $"seed-{seed}");
            }

            Assert.True(_watched.UrgentAt.Count() == seed + 1, $"Seed {seed} gave no urgent alert.");
        }
    }

    [Theory]
    [InlineData(0.1)]
    [InlineData(1)]
    [InlineData(10)]
    public void AWrongClockThatAlsoRunsSlowAlertsWithin20Seconds(double period)
    {
        for (var at = 0.0; at <= 20; at += period)
        {
            _watched.SendHeartRate(at, Ts((at * 0.9) - Hour), 205);
        }

        Assert.Single(_watched.UrgentAt);
    }

    [Fact]
    public void AWrongClockThatRunsSlowIsMeasuredAgainAsItFallsBehind()
    {
        for (var second = 0; second < 400; second++)
        {
            _watched.SendHeartRate(second, Ts((second * 0.9) - Hour), 80);
        }

        var stored = _watched.StoredAt();
        Assert.Equal(400, stored.Count);
        Assert.All(stored, (time, second) => Assert.InRange(second - time, 0, 10.1));
    }

    [Theory]
    [InlineData(1)]
    [InlineData(1000)]
    public void UptimeThatReadsAsAFutureDateIsFlaggedAsUptime(long ticksInAMillisecond)
    {
        const long FortyDays = 40L * 24 * Hour;
        for (var second = 0; second < 8; second++)
        {
            _watched.SendHeartRate(second, (FortyDays + second) * 1000 * ticksInAMillisecond, 80);
        }

        Assert.Contains("switched on", _watched.Pipeline.Band.ClockProblem, StringComparison.Ordinal);
        Assert.Equal(Seconds(8), _watched.StoredAt());
    }

    [Theory]
    [InlineData(1)]
    [InlineData(5)]
    public void AFrozenClockWithAnUnchangingRateIsStoredAtItsTimesOfReceipt(int period)
    {
        for (var index = 0; index < 10; index++)
        {
            _watched.SendHeartRate(index * period, Ts(-Hour), 205);
        }

        Assert.Single(_watched.UrgentAt);
        Assert.Equal(Seconds(10).Select(index => index * period), _watched.StoredAt());
    }

    [Fact]
    public void AFrozenClockWithIdenticalListsOfSamplesAlertsAndIsStored()
    {
        for (var second = 0; second < 10; second++)
        {
            _watched.Send(second + 0.5, $$"""{"ts":{{Ts(-Hour)}},"hz":2,"hr":[205,205]}""");
        }

        Assert.Single(_watched.UrgentAt);
        Assert.Equal(Seconds(20).Select(index => index / 2), _watched.StoredAt());
    }

    [Theory]
    [InlineData(4, 5, false)]
    [InlineData(50, 0.01, false)]
    [InlineData(20, 1, true)]
    public void OneMessageThatKeepsBeingSentAgainIsStoredOnce(int times, double period, bool isMarked)
    {
        for (var index = 0; index < times; index++)
        {
            _watched.Send(index * period, $$"""{"ts":{{Ts(0)}},"hr":80}""", isResent: isMarked && index > 0);
        }

        Assert.Equal([0], _watched.StoredAt());
    }

    [Theory]
    [InlineData(5)]
    [InlineData(10)]
    public void ASlowSenderWithAFrozenClockAndAnUnchangingRateAlertsWithin20Seconds(int period)
    {
        for (var second = 0; second <= 20; second += period)
        {
            _watched.SendHeartRate(second, Ts(-Hour), 205);
        }

        Assert.Single(_watched.UrgentAt);
    }

    [Fact]
    public void BatchesOfSeparateMessagesAreCorrected()
    {
        for (var second = 0; second < 15; second++)
        {
            _watched.SendHeartRate((second / 5 * 5) + 4, Ts(second - Hour), 205);
        }

        Assert.Equal(Seconds(15), _watched.StoredAt());
    }

    [Fact]
    public void ListsOfSamplesKeepTheirSpacing()
    {
        for (var second = 0; second < 6; second++)
        {
            _watched.Send(second + 0.5, $$"""{"ts":{{Ts(second - Hour)}},"hz":2,"cop_x":[1,2]}""");
        }

        Assert.Equal(Seconds(12).Select(index => index / 2), _watched.StoredAt("cop_x"));
    }

    [Fact]
    public void MatFramesAreMovedToo()
    {
        for (var second = 0; second < 6; second++)
        {
            _watched.Send(second, $$"""{"ts":{{Ts(second - Hour)}},"grid":[[{{second}}]]}""");
        }

        _watched.Settle();
        Assert.Equal(Seconds(6), _watched.Pipeline.Frames().Select(frame => Math.Round(SecondsOf(frame.Time), 1)));
    }

    [Fact]
    public void EachDeviceOfAGatewayHasItsOwnClock()
    {
        for (var second = 0; second < 6; second++)
        {
            var payload = $$"""{"a":[{"ts":{{Ts(second - Hour)}},"hr":80}],"b":[{"ts":{{Ts(second)}},"spo2":97}]}""";
            _watched.Send(second, payload, "v1/gateway/telemetry", _watched.Pipeline.Gateway());
        }

        Assert.Equal(Seconds(6), _watched.StoredAt("hr"));
        Assert.Null(_watched.Pipeline.Directory.Get("b").ClockProblem);
    }

    [Fact]
    public void AClockThatIsSetBackOverIdenticalReadingsLosesNeitherSet()
    {
        for (var second = 0; second < 40; second++)
        {
            _watched.SendHeartRate(second, Ts(second < 30 ? second : second - 20), 80);
        }

        Assert.Equal(Seconds(40), _watched.StoredAt());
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
        _watched.Settle();
        for (var second = 0; second < 16; second++)
        {
            SendReading(clock, second, at: 40);
        }

        Assert.Equal(new ReadingCounts(32, 16, 16, 0, 0), _watched.Settle());
    }

    [Theory]
    [MemberData(nameof(Backends))]
    public void WhatIsSentAgainAfterARestartIsStoredOnce(string store)
    {
        using var backend = new Backend(store);
        foreach (var isFirstRun in new[] { true, false })
        {
            using var watched = new WatchedPipeline(backend);
            watched.File.Load();
            for (var second = 0; second < 8; second++)
            {
                watched.SendHeartRate(isFirstRun ? second : 60, Ts(second - Hour), 80 + second);
            }

            watched.File.SaveIfDue();
            Assert.Equal(Seconds(8), watched.StoredAt());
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
        _watched.Send(at, $$"""{"ts":{{WrongClock.All[clock].Ts(Ts(0), second * 1000)}},"hr":{{80 + second}}}""");
}
