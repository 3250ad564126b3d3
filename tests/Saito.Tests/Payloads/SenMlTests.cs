using System.Text.Json.Nodes;
using Saito.Storage;

namespace Saito.Tests.Payloads;

public sealed class SenMlTests : IDisposable
{
    private readonly TestPipeline _pipeline = new();

    public void Dispose() => _pipeline.Dispose();

    [Theory]
    [InlineData("actuator")]
    [InlineData("collection")]
    [InlineData("data-types")]
    [InlineData("lights-on")]
    [InlineData("multiple-measurements")]
    [InlineData("relative-times")]
    [InlineData("single-point")]
    public void TheStandardsPacksGiveTheirResolvedForms(string pack)
    {
        const decimal ResolvedAt = 1_498_780_179;
        var path = Path.Combine(Repository.Recordings, "senml", pack);
        Assert.SkipUnless(File.Exists($"{path}.json"), Repository.NoRecordings);
        var records = JsonNode
            .Parse(File.ReadAllText($"{path}.resolved.json"))!
            .AsArray()
            .Select(record => record!)
            .ToList();
        var numbers = records
            .Where(record => (record["v"] ?? record["vb"]) is not null)
            .Select(record =>
                (
                    Channel: pack == "multiple-measurements" ? $"{record["n"]}/{record["u"]}" : (string)record["n"]!,
                    Milliseconds: (decimal)record["t"]! == ResolvedAt
                        ? TestPipeline.Now / 1000
                        : (long)((decimal)record["t"]! * 1000),
                    Value: (double?)record["v"] ?? ((bool)record["vb"]! ? 1 : 0)
                )
            )
            .ToList();

        _pipeline.Send(File.ReadAllText($"{path}.json"));

        Assert.Equal(
            numbers.Order(),
            _pipeline.Readings().Select(reading => (reading.Channel, reading.Time / 1000, reading.Value)).Order()
        );
        Assert.Equal(records.Count - numbers.Count, _pipeline.Settle().Rejected);
    }

    [Theory]
    [InlineData(
        """[{"n":"a","v":1,"bv":10,"bt":1789999990},{"n":"b","v":2,"t":0.5,"new":{}},{"bv":0,"n":"c","vb":true}]""",
        "band/a=11@-10 band/b=12@-9.5 band/c=1@-10"
    )]
    [InlineData("""[{"n":"a","bs":100,"s":5},{"n":"b","v":1}]""", "band/a_sum=105@0 band/b=1@0 band/b_sum=100@0")]
    [InlineData("""[{"n":"a","bt":-5,"t":2,"v":1},{"n":"a","t":5,"v":2}]""", "band/a=1@-3 band/a=2@0")]
    [InlineData("""[{"n":"a","bt":200000000,"t":1589999999,"v":1}]""", "band/a=1@-1")]
    [InlineData("""[{"bt":1789999999},{"n":"a","v":1}]""", "band/a=1@-1")]
    [InlineData("""[{"n":"uptime","t":86400,"v":1}]""", "band/uptime=1@0")]
    [InlineData(
        """[{"n":"spo2","u":"%","v":0.97},{"n":"battery","u":"%EL","v":1},{"n":"hr","u":"1/s","v":1.5}]""",
        "band/battery=1@0 band/hr=90@0 band/spo2=97@0"
    )]
    [InlineData(
        """[{"n":"skin","u":"K","v":306.15},{"n":"accX","u":"m/s2","v":9.80665},"""
            + """{"n":"systolic","u":"Pa","v":15998.6865}]""",
        "band/acc_x=1@0 band/bp_sys=120@0 band/skin_temp=33@0"
    )]
    [InlineData("""[{"bn":"w7","u":"beat/min","v":81}]""", "band/hr=81@0")]
    public void RecordsAreResolvedByTheRules(string pack, string stored)
    {
        _pipeline.Send(pack);

        Assert.Equal(stored, _pipeline.Stored());
        Assert.Empty(_pipeline.Rejects());
    }

    [Theory]
    [InlineData("""{"n":"b","v":1,"must_":1}""", 0, "must be understood")]
    [InlineData("""{"n":"b","v":1,"bver":11}""", 0, "one version")]
    [InlineData("""{"n":"b","v":1,"bver":5}""", 0, "one version")]
    [InlineData("""{"n":"b","v":1,"vb":true}""", 1, "exactly one")]
    [InlineData("""{"n":"b"}""", 1, "exactly one")]
    [InlineData("""{"n":"-b","v":1}""", 1, "starts with")]
    [InlineData("""{"n":"b c","v":1}""", 1, "starts with")]
    [InlineData("""{"n":"b","t":"noon","v":1}""", 1, "are numbers")]
    public void ABadRecordCostsItselfOrThePackAsTheStandardSays(string record, int stored, string reason)
    {
        _pipeline.Send($$"""[{"n":"a","v":1},{{record}}]""");

        Assert.Equal(new(2, stored, 0, 2 - stored, 0), _pipeline.Settle());
        Assert.Contains(reason, Assert.Single(_pipeline.Rejects()).Reason, StringComparison.Ordinal);
    }

    [Fact]
    public void RelativeTimesOfTwoPacksNeverCollide()
    {
        _pipeline.Send("""[{"n":"hr","t":-1,"v":80},{"n":"hr","v":81}]""");
        _pipeline.Send("""[{"n":"hr","t":-1,"v":82},{"n":"hr","v":83}]""");

        Assert.Equal(new(4, 4, 0, 0, 0), _pipeline.Settle());
        Assert.All(_pipeline.Readings(), reading =>
            Assert.InRange(reading.Time, TestPipeline.Now - UnixTime.Second, TestPipeline.Now + 10)
        );
    }
}
