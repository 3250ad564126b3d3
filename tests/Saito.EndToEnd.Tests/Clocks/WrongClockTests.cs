using static Saito.EndToEnd.Tests.Clocks.WrongClockLesson;

namespace Saito.EndToEnd.Tests.Clocks;

public sealed class WrongClockTests(WrongClockLesson lesson) : IClassFixture<WrongClockLesson>
{
    public static TheoryData<string> Clocks => [.. WrongClock.All.Keys];

    public static TheoryData<string> Dangers => [.. WrongClock.All.Keys, .. OtherNames.Keys, HubRepeats];

    [Theory]
    [MemberData(nameof(Dangers))]
    public void DangerRaisesOneUrgentAlert(string name) => Assert.Single(lesson.UrgentAlertsOf(name));

    [Theory]
    [MemberData(nameof(Clocks))]
    public void TheTileIsLive(string clock) =>
        Assert.Equal("live", (string?)lesson.TileOf(clock)["state"], ignoreCase: true);

    [Theory]
    [MemberData(nameof(Clocks))]
    public async Task EveryReadingFallsInTheLesson(string clock)
    {
        var from = DateTimeOffset.FromUnixTimeMilliseconds(lesson.SentAt[0] - 500).UtcDateTime;
        var query = $"device={DeviceOf(clock)}";

        await Wait.UntilAsync(async () =>
            (await lesson.Api.ReadingsAsync($"{query}&from={from:O}&to={DateTime.UtcNow.AddSeconds(1):O}")).Count
            == lesson.SentAt.Count
        );
        await Wait.UntilAsync(async () => (await lesson.Api.ReadingsAsync(query)).Count == lesson.SentAt.Count);
    }

    [Theory]
    [InlineData("local-time-west", "its clock is 8 hours slow")]
    [InlineData("restarts-in-2000", "its clock is not set")]
    [InlineData("frozen", "its clock has stopped")]
    [InlineData(Backlog, null)]
    public async Task TheDeviceIsFlaggedWithTheCause(string name, string? cause)
    {
        var devices = (await lesson.Api.GetAsync("/api/devices")).AsArray();

        var device = devices.Single(device => (string?)device!["name"] == DeviceOf(name));
        Assert.Equal(cause, (string?)device!["clockProblem"]);
    }

    [Fact]
    public async Task WhatIsSentAgainIsStoredOnce()
    {
        var readings = await lesson.Api.ReadingsAsync($"device={DeviceOf(SentTwice)}");

        Assert.Equal(lesson.SentAt.Count, readings.Count);
    }

    [Fact]
    public async Task ABacklogRaisesNothingAndKeepsItsTimes()
    {
        var readings = await lesson.Api.ReadingsAsync($"device={DeviceOf(Backlog)}");

        Assert.Empty(lesson.UrgentAlertsOf(Backlog));
        Assert.Equal(
            lesson.SentAt.Select((_, index) => 1000 * BacklogTime(lesson.SentAt[0], index)),
            readings.Select(reading => reading.Time)
        );
    }
}
