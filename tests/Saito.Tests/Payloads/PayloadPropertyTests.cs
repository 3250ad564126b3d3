using System.Globalization;
using System.Text;
using Saito.Pipeline.Payloads;
using Saito.Storage;

namespace Saito.Tests.Payloads;

public sealed class PayloadPropertyTests
{
    private static readonly string[] Seeds =
    [
        """{"ts":1790000000000,"hr":81,"skin_temp":"33.2","t":nan}""",
        """[{"ts":"2026-09-21T14:13:20.5+02:00","hr":81},{"ts":7,"values":{"hr":8e1}}]""",
        """{"ts":1790000000000,"hz":100,"cop_x":[0.11,null,0.12],"cop_y":[0.4,0.39]}""",
        """[{"hz":0.5,"x":[1,2],"grid":[[0,12,3],[1,40.5,null]]},{"ts":1e18,"grid":[[1]]}]""",
    ];

    [Fact]
    public void CorruptedPayloadsAreAllAccountedForAndStoreNothingImpossible() =>
        Fuzzing.Run(8000, (pipeline, random, round) =>
            pipeline.Send(
                Corrupt.Text(Seeds[random.Next(Seeds.Length)], random),
                $"saito/band{round % 50}",
                pipeline.Directory.Get($"band{round % 50}")
            )
        );

    [Fact]
    public void AnyInstantIsReadExactlyAndACorruptedOneNeverThrows()
    {
        var (random, zone) = (Fuzzing.NewRandom(), TimeZoneInfo.FindSystemTimeZoneById("America/Los_Angeles"));
        for (var round = 0; round < FaultRun.Size(10_000, 1_000_000); round++)
        {
            var time = random.NextInt64(946_684_800 * UnixTime.Second, 4_102_444_800 * UnixTime.Second);
            var instant = new DateTimeOffset(UnixTime.ToDateTime(time)).ToOffset(
                TimeSpan.FromMinutes(15 * random.Next(-48, 57))
            );
            string[] spellings =
            [
                $"{time}",
                $"{time}{random.Next(1000):D3}",
                $"{time / 1000}.{time % 1000:D3}",
                $"{time / 1_000_000}.{time % 1_000_000:D6}9",
                $"{instant:O}",
            ];
            foreach (var text in spellings)
            {
                Assert.True(
                    Timestamps.TryRead(Encoding.UTF8.GetBytes(text), TestPipeline.Now, zone, out var read)
                        && read == time,
                    text
                );
                Timestamps.TryRead(Corrupt.Text(text, random), TestPipeline.Now, zone, out _);
            }
        }
    }

    [Fact]
    public void AnyFiniteDoubleComesBackBitForBit()
    {
        using var pipeline = new TestPipeline();
        var random = new Random(3);
        var values = Enumerable
            .Range(0, 20_000)
            .Select(n =>
                n % 2 == 0
                    ? BitConverter.Int64BitsToDouble(random.NextInt64(long.MinValue, long.MaxValue))
                    : Math.Round((random.NextDouble() - 0.5) * Math.Pow(10, random.Next(18)), random.Next(9))
            )
            .Where(double.IsFinite)
            .ToList();
        var texts = values.Select(value => value.ToString("R", CultureInfo.InvariantCulture));
        pipeline.Send($$"""{"ts":1789000000,"hz":100,"x":[{{string.Join(',', texts)}}]}""");

        Assert.Equal(
            values.Select(BitConverter.DoubleToInt64Bits),
            pipeline.Readings().Select(reading => BitConverter.DoubleToInt64Bits(reading.Value))
        );
    }

    [Fact]
    public void AFrameHasOneTextHoweverItWasSpelled()
    {
        using var pipeline = new TestPipeline();
        pipeline.Send("""{"ts":1790000000,"grid":[[0,12,0.1],[-3,null,1e300]]}""");
        pipeline.Send("""{"grid":[ [0.0, "12", 1e-1], [-3, nan, 1E+300] ],"ts":1790000000000}""");

        Assert.Equal(
            new Sample<string>(TestPipeline.Now, "[[0,12,0.1],[-3,null,1E+300]]"),
            Assert.Single(pipeline.Frames())
        );
        Assert.Equal(new(2, 1, 1, 0, 0), pipeline.Settle());
    }
}
