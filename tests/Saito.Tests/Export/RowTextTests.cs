using System.Buffers;
using System.Text;
using System.Text.Json.Nodes;
using Saito.Pipeline.Export;
using Saito.Storage;
using Saito.Storage.Catalog;

namespace Saito.Tests.Export;

public sealed class RowTextTests
{
    private static readonly (string Channel, string CsvField)[] Names =
    [
        ("hr", "hr"),
        ("陈 Zoë O'Neil 🙂", "\"陈 Zoë O'Neil 🙂\""),
        ("a,\"b\"", "\"a,\"\"b\"\"\""),
        ("=1+1", "\"'=1+1\""),
        ("@SUM(A1),\"x\"", "\"'@SUM(A1),\"\"x\"\"\""),
        (" -2", "\"' -2\""),
        ("'quoted", "\"''quoted\""),
        ("</script>\\", "</script>\\"),
    ];

    public static TheoryData<string> Channels => [.. Names.Select(name => name.Channel)];

    public static TheoryData<string, string> CsvFields => [.. Names];

    [Theory]
    [MemberData(nameof(CsvFields))]
    public void NamesStayTextInCsv(string channel, string field)
    {
        var expected =
            "time,device,channel,value\n"
            + $"2026-09-21T14:13:20.000050Z,band,{field},-0.0\n"
            + $"2026-09-21T14:13:21.000000Z,band,{field},0.1\n";

        Assert.Equal(expected, WriteTwoRows(channel, TextFormat.Csv));
    }

    [Theory]
    [MemberData(nameof(Channels))]
    public void NamesStayTextInJson(string channel)
    {
        var rows = JsonNode.Parse(WriteTwoRows(channel, TextFormat.Json))!;

        Assert.Equal(channel, (string?)rows[1]!["channel"]);
    }

    private static string WriteTwoRows(string channel, TextFormat format)
    {
        Sample<double>[] samples = [new(TestPipeline.Now + 50, -0.0), new(TestPipeline.Now + UnixTime.Second, 0.1)];
        var text = new RowText<double>(format);
        var output = new ArrayBufferWriter<byte>();
        text.Begin(output);
        text.Write(new SeriesName("band", channel), samples, output);
        text.End(output);
        return Encoding.UTF8.GetString(output.WrittenSpan);
    }
}
