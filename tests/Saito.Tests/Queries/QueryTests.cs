using System.Buffers;
using System.Text;
using System.Text.Json.Nodes;
using Saito.Pipeline.Export;
using Saito.Pipeline.Queries;
using Saito.Storage;

namespace Saito.Tests.Queries;

public sealed class QueryTests
{
    [Fact]
    public void BucketsSpanPagesAndNeverMixSeries()
    {
        using var rig = new Rig();
        rig.Send(
            $$"""{"ts":1789000001,"hz":100,"a":[{{string.Join(',', Enumerable.Range(0, 70_000).Select(n => n % 977))}}],"b":[1e308,1e308]}"""
        );
        const long Width = 7 * UnixTime.Second;
        var expected = rig.Readings()
            .GroupBy(reading => (reading.Channel, Time: reading.Time / Width * Width), reading => reading.Value)
            .ToList();

        var buckets = Buckets
            .Of(rig.Query.Readings(new(null, null, TimeRange.All)), Width)
            .SelectMany(page =>
                page.Samples.ToArray().Select(sample => (Key: (page.Series.Channel, sample.Time), sample.Value))
            )
            .ToList();

        Assert.Equal(
            expected.Select(group => (group.Key, group.Min(), group.Max(), group.LongCount())),
            buckets.Select(bucket => (bucket.Key, bucket.Value.Min, bucket.Value.Max, bucket.Value.Count))
        );
        Assert.All(expected.Zip(buckets).SkipLast(1), pair =>
            Assert.Equal(pair.First.Average(), pair.Second.Value.Mean, 1e-9)
        );
        Assert.Equal(1e308, buckets[^1].Value.Mean);
    }

    [Theory]
    [InlineData("hr", "hr")]
    [InlineData("陈 Zoë O'Neil 🙂", "\"陈 Zoë O'Neil 🙂\"")]
    [InlineData("a,\"b\"", "\"a,\"\"b\"\"\"")]
    [InlineData("=1+1", "\"'=1+1\"")]
    [InlineData("@SUM(A1),\"x\"", "\"'@SUM(A1),\"\"x\"\"\"")]
    [InlineData(" -2", "\"' -2\"")]
    [InlineData("'quoted", "\"''quoted\"")]
    [InlineData("</script>\\", "</script>\\")]
    public void NamesStayTextInCsvAndJson(string channel, string field)
    {
        var page = new Page<double>(
            new("band", channel),
            new Sample<double>[] { new(Rig.Now + 50, -0.0), new(Rig.Now + UnixTime.Second, 0.1) }
        );

        Assert.Equal(
            $"time,device,channel,value\n2026-09-21T14:13:20.000050Z,band,{field},-0.0\n2026-09-21T14:13:21.000000Z,band,{field},0.1\n",
            Text(page, TextFormat.Csv)
        );
        Assert.Equal(channel, (string?)JsonNode.Parse(Text(page, TextFormat.Json))![1]!["channel"]);
    }

    private static string Text(Page<double> page, TextFormat format)
    {
        var (text, output) = (new RowText<double>(format), new ArrayBufferWriter<byte>());
        text.Begin(output);
        text.Write(page.Series, page.Samples.Span, output);
        text.End(output);
        return Encoding.UTF8.GetString(output.WrittenSpan);
    }
}
