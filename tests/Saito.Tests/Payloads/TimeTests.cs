using Saito.Storage;

namespace Saito.Tests.Payloads;

public sealed class TimeTests : IDisposable
{
    private const long Hour = 60 * UnixTime.Minute;

    private readonly TestPipeline _pipeline = new();

    public void Dispose() => _pipeline.Dispose();

    [Theory]
    [InlineData("1789999999", -1_000_000)]
    [InlineData("1789999999.999999", -1)]
    [InlineData("1.789999999e9", -1_000_000)]
    [InlineData("1790000000123.456", 123_456)]
    [InlineData("1790000000123457", 123_457)]
    [InlineData("1790000000123456999", 123_456)]
    [InlineData("\"1790000000123\"", 123_000)]
    [InlineData("\"2026-09-21T14:13:20.123456Z\"", 123_456)]
    [InlineData("\"2026-09-21T14:13:20.999999999Z\"", 999_999)]
    [InlineData("\"2026-09-21T16:13:21+02:00\"", 1_000_000)]
    [InlineData("\"2026-09-21T16:13:21\\u002B0200\"", 1_000_000)]
    [InlineData("\"2026-09-21 07:13:22\"", 2_000_000)]
    public void EachSpellingOfATimeIsReadToTheMicrosecond(string ts, long afterNow)
    {
        _pipeline.Send($$"""{"hr":80,"ts":{{ts}}}""");

        Assert.Equal(TestPipeline.Now + afterNow, Assert.Single(_pipeline.Readings()).Time);
        Assert.Equal(0, _pipeline.Band.LastBadClock);
    }

    [Fact]
    public void OneInstantInFourUnitsIsOneRow()
    {
        foreach (var zeros in new[] { "", "000", "000000", "000000000" })
        {
            _pipeline.Send($$$"""{"ts":1790000000{{{zeros}}},"values":{"hr":80}}""");
        }

        Assert.Equal(new Reading(TestPipeline.Now, "band", "hr", 80), Assert.Single(_pipeline.Readings()));
        Assert.Equal(3, _pipeline.Settle().Duplicates);
    }

    [Theory]
    [InlineData("9")]
    [InlineData("-5")]
    [InlineData("\"1970-01-01T00:00:09\"")]
    [InlineData("946684799")]
    [InlineData("946684805")]
    [InlineData("\"2015-01-01T23:00:00\"")]
    [InlineData("1790000601")]
    [InlineData("99999999999999999999999")]
    [InlineData("\"yesterday\"")]
    [InlineData("\"01/02/2026 10:00:00\"")]
    public void AClockThatCannotBeRightGivesWayToTheTimeOfReceipt(string ts)
    {
        _pipeline.Send($$"""{"ts":{{ts}},"skin_temp":33.4}""");

        Assert.InRange(Assert.Single(_pipeline.Readings()).Time, TestPipeline.Now, TestPipeline.Now + 1);
        Assert.Equal(TestPipeline.Now, _pipeline.Band.LastBadClock);
    }

    [Fact]
    public void LateDataAndASmallLeadAreKeptAsSent()
    {
        _pipeline.Send("""[{"ts":1790000600,"hr":185},{"ts":946900000,"hr":70}]""");

        Assert.Equal(
            [946_900_000 * UnixTime.Second, TestPipeline.Now + (10 * UnixTime.Minute)],
            _pipeline.Readings().Select(reading => reading.Time)
        );
    }

    [Fact]
    public void AReadingFromAClockThatIsAheadDoesNotStayTheLatest()
    {
        _pipeline.Send($$"""{"ts":{{TestPipeline.Now + (3 * Hour)}},"hr":80}""");
        _pipeline.Clock.Advance(TimeSpan.FromSeconds(1));
        _pipeline.Send("""{"ts":1790000001,"hr":190}""");

        Assert.Equal([80, 190], _pipeline.Readings().Select(reading => reading.Value));
    }

    [Theory]
    [InlineData("""{"ts":5,"hz":4,"x":[1,2,3]}""")]
    [InlineData("""{"hz":4,"x":[1,2,3]}""")]
    [InlineData("""[{"ts":5,"x":1},{"ts":5.5,"x":3},{"ts":5.25,"x":2}]""")]
    [InlineData("""[{"ts":1890000000000,"x":1},{"ts":1890000000250,"x":2},{"ts":1890000000500,"x":3}]""")]
    public void RestampedSamplesKeepTheirSpacingAndEndAtTheTimeOfReceipt(string payload)
    {
        _pipeline.Send("""{"hr":70}""");
        _pipeline.Send(payload);

        Assert.Equal(
            [(-499_999, 1), (-249_999, 2), (1, 3)],
            _pipeline.Readings("x").Select(reading => (reading.Time - TestPipeline.Now, reading.Value))
        );
    }

    [Fact]
    public void ReadingsThatSaitoStampsNeverCollide()
    {
        var random = new Random(7);
        var sent = 0;
        _pipeline.Send(
            $$"""{"ts":{{TestPipeline.Now}},"hz":1000,"x":[{{string.Join(',', Enumerable.Repeat(1, 50))}}]}"""
        );
        for (var message = 0; message < 3000; message++)
        {
            _pipeline.Clock.AdjustTime(
                _pipeline.Clock.GetUtcNow().AddMilliseconds(random.Next(50) == 0 ? -500 : 10 * random.Next(3))
            );
            var (payload, topic, readings) = random.Next(5) switch
            {
                0 => ("1", "saito/band/x", 1),
                1 => ("""[{"x":1},{"x":1}]""", "saito/band", 2),
                2 => ("""[{"ts":0,"x":1},{"ts":0,"x":1},{"ts":0,"x":1}]""", "saito/band", 3),
                _ => ("""{"hz":100,"x":[1,1,1,1,1,1,1,1,1,1]}""", "saito/band", 10),
            };
            _pipeline.Send(payload, topic);
            sent += readings;
        }

        Assert.Equal(sent + 50, _pipeline.Readings().Count);
    }

    [Fact]
    public void TheHourThatComesTwiceInAutumnGivesDistinctRows()
    {
        var first = DateTimeOffset.Parse("2026-11-01T01:30:00-07:00", null);
        _pipeline.Clock.SetUtcNow(first.ToUniversalTime());
        _pipeline.Send("""{"ts":"2026-11-01T01:30:00","a":1}""");
        _pipeline.Clock.Advance(TimeSpan.FromHours(1));
        _pipeline.Send("""{"ts":"2026-11-01T01:30:00","a":1}""");
        _pipeline.Send("""[{"ts":"2026-11-01T01:30:00-07:00","b":1},{"ts":"2026-11-01T01:30:00-08:00","b":1}]""");

        Assert.Equal([0, Hour, 0, Hour], _pipeline.Readings().Select(reading => reading.Time - UnixTime.From(first)));
    }

    [Fact]
    public void SamplesDoNotDriftAtARateThatIsNoWholeNumberOfMicroseconds()
    {
        _pipeline.Send($$"""{"ts":1789000000,"hz":3,"x":[{{string.Join(',', Enumerable.Range(0, 3001))}}]}""");

        Assert.Equal(1_789_001_000 * UnixTime.Second, _pipeline.Readings()[^1].Time);
    }
}
