using Saito.Storage;
using Saito.Storage.Catalog;
using Saito.Storage.Database;

namespace Saito.Tests.Storage;

/// <summary>What every store must do, with either key.</summary>
public sealed class StoreContractTests
{
    private const string Zoe = "陈 Zoë O'Neil 🙂";
    private static readonly SeriesKey Series = new(7, 300);

    public static TheoryData<string> Backends => Backend.All;

    public static TheoryData<string> Stores => Backend.BothStores;

    [Theory]
    [MemberData(nameof(Backends))]
    public void TimesAndValuesComeBackBitForBit(string name)
    {
        using var backend = new Backend(name);
        using var store = new Store(backend.Options);
        double[] values =
        [
            0,
            -0.0,
            1,
            -81,
            0.1,
            1 / 3.0,
            int.MaxValue,
            int.MinValue,
            2147483648,
            9007199254740994,
            double.MaxValue,
            double.MinValue,
            2.2250738585072014e-308,
            double.Epsilon,
        ];
        var samples = values
            .Select((value, index) => new Sample<double>(TestPipeline.Now + (index * 222_221), value))
            .ToArray();

        Assert.True(store.Hot.Readings.TryInsert([new(Series, samples)]));

        Assert.Equal(samples.Select(Bits), Read(store, Series, TimeRange.All).Select(Bits));
        static (long, long) Bits(Sample<double> sample) => (sample.Time, BitConverter.DoubleToInt64Bits(sample.Value));
    }

    [Theory]
    [MemberData(nameof(Backends))]
    public void AReadGivesExactlyItsSeriesAndRangeAcrossDays(string name)
    {
        using var backend = new Backend(name);
        using var store = new Store(backend.Options);
        var random = new Random(5);
        var midnight = UnixTime.StartOfDay(TestPipeline.Now);

        // Times around midnights, and ids, at which a byte of the GUID key carries over into the next.
        long[] edges =
        [
            .. from day in new[] { -4000, -1, 0, 1, 300 }
            from microseconds in new[] { -1, 0, 1, 255, 256 }
            select midnight + (day * UnixTime.Day) + microseconds,
        ];
        SeriesKey[] keys = [new(1, 1), new(1, 256), new(2, 1), new(256, 70_000), new(int.MaxValue, int.MaxValue)];
        var runs = new List<Run<double>>();
        foreach (var key in keys)
        {
            var times = edges.Where(_ => random.Next(3) > 0);
            runs.Add(new Run<double>(key, times.Select(time => new Sample<double>(time, random.Next())).ToArray()));
        }

        Assert.True(store.Hot.Readings.TryInsert(runs));

        for (var trial = 0; trial < 100; trial++)
        {
            var run = runs[trial % runs.Count];
            var range = new TimeRange(edges[random.Next(12)], edges[random.Next(8, 25)]);
            var limit = random.Next(1, 25);
            var expected = run.Samples.Where(sample => range.Contains(sample.Time)).Take(limit);
            Assert.Equal(expected, Read(store, run.Series, range, limit));
        }
    }

    [Theory]
    [MemberData(nameof(Backends))]
    public void ABatchWithAStoredKeyInsertsNothingAndTheNextOneWorks(string name)
    {
        using var backend = new Backend(name);
        using var store = new Store(backend.Options);
        var samples = Enumerable
            .Range(0, 20_000)
            .Select(index => new Sample<double>(TestPipeline.Now + index, index))
            .ToArray();
        Assert.True(store.Hot.Readings.TryInsert([new(Series, samples[15_000..15_001])]));

        Assert.False(store.Hot.Readings.TryInsert([new(Series, samples)]));

        Assert.Equal(1, backend.CountRows("Readings"));
        Assert.True(store.Hot.Readings.TryInsert([new(Series, samples[..15_000])]));
        Assert.Equal(15_001, backend.CountRows("Readings"));
    }

    [Theory]
    [MemberData(nameof(Backends))]
    public void FramesComeBackWhole(string name)
    {
        using var backend = new Backend(name);
        using var store = new Store(backend.Options);
        Sample<string>[] frames =
        [
            new(TestPipeline.Now, "[[1]]"),
            new(TestPipeline.Now + 1, $"[[{string.Join(',', Enumerable.Range(0, 100_000))}]]"),
        ];

        Assert.True(store.Hot.Frames.TryInsert([new(Series, frames)]));

        var page = new Sample<string>[5];
        Assert.Equal(frames, page[..store.Hot.Frames.Read(Series, TimeRange.All, page)]);
    }

    [Theory]
    [MemberData(nameof(Stores))]
    public void NamesStayExactlyAsGiven(string name)
    {
        using var backend = new Backend(name);
        using var store = new Store(backend.Options);
        SeriesName[] names =
        [
            new("a", "HR"),
            new("a", "hr"),
            new("a", "hr "),
            new("a", "🙂"),
            new("a", "🙃"),
            new("x'; DROP TABLE Devices; --", "hr"),
            new(Zoe, Zoe),
        ];

        var keys = store.Series.Resolve(names);

        Assert.Equal(names.Length, keys.Distinct().Count());
        Assert.Equal(keys, store.Series.Resolve(names));
        Assert.Equal(names.Zip(keys), store.Series.Find().Select(series => (series.Name, series.Key)));
        Assert.Equal(keys[1], Assert.Single(store.Series.Find("a", "hr")).Key);
        Assert.Empty(store.Series.Find("A"));
    }

    [Theory]
    [MemberData(nameof(Stores))]
    public void ADeviceIsAddedOnceAndEachChangeRaisesTheRevision(string name)
    {
        using var backend = new Backend(name);
        using var store = new Store(backend.Options);

        Assert.True(store.Devices.TryAdd(Zoe, [1, 2, 0], gateway: true));
        Assert.False(store.Devices.TryAdd(Zoe, [3], gateway: false));
        Assert.Equivalent(
            new DeviceRow
            {
                Name = Zoe,
                TokenHash = [1, 2, 0],
                Gateway = true,
            },
            Assert.Single(store.Devices.All()),
            strict: true
        );

        var revision = store.Devices.Revision();
        Assert.True(store.Devices.TrySetToken(Zoe, null));
        Assert.False(store.Devices.TrySetToken("nobody", null));
        Assert.Null(Assert.Single(store.Devices.All()).TokenHash);
        Assert.True(store.Devices.Revision() > revision);
    }

    [Theory]
    [MemberData(nameof(Stores))]
    public void RejectsAreBoundedForEachDeviceAndAReplayAddsNone(string name)
    {
        using var backend = new Backend(name);
        using var store = new Store(backend.Options);
        var quiet = new Reject
        {
            Time = TestPipeline.Now,
            Device = Zoe,
            Topic = "t",
            Payload = new string('陈', Reject.MaxTextLength),
            Reason = "r",
            Readings = 3,
        };

        var times = Enumerable.Range(1, RejectTable.KeptPerDevice + 10);
        var noisy = times.Select(time => quiet with { Device = "noisy", Payload = "", Time = time }).ToList();

        store.Rejects.Add([quiet, quiet]);
        store.Rejects.Add(noisy);

        Assert.Equal(quiet, Assert.Single(store.Rejects.Newest(Zoe, 10)));
        Assert.Equal(
            Enumerable.Range(11, RejectTable.KeptPerDevice).Reverse(),
            store.Rejects.Newest("noisy", 5000).Select(reject => (int)reject.Time)
        );
    }

    [Theory]
    [MemberData(nameof(Backends))]
    public void TheKeyIsFixedWhenTheDatabaseIsMade(string name)
    {
        using var backend = new Backend(name);
        using (var first = new Store(backend.Options))
        {
            first.Prepare();
        }

        using var unset = new Store(backend.Options with { Key = null });
        var otherKey = backend.Key == KeyKind.Guid ? KeyKind.Natural : KeyKind.Guid;
        using var other = new Store(backend.Options with { Key = otherKey });

        Assert.Equal(backend.Key, unset.Key);
        Assert.Contains(
            $"made with --key {name.Split(' ')[1]}",
            Assert.Throws<StoreException>(other.Prepare).Message,
            StringComparison.Ordinal
        );
    }

    [Theory]
    [MemberData(nameof(Stores))]
    public void ANewerSchemaIsRefused(string name)
    {
        using var backend = new Backend(name);
        using (var first = new Store(backend.Options))
        {
            first.Prepare();
        }

        backend.Run("INSERT INTO SchemaVersions (ScriptName, Applied) VALUES ('999-later.sql', '2030-01-01')");

        using var store = new Store(backend.Options);
        Assert.Contains("newer Saito", Assert.Throws<StoreException>(store.Prepare).Message, StringComparison.Ordinal);
    }

    private static Sample<double>[] Read(Store store, SeriesKey series, TimeRange range, int limit = 100)
    {
        var page = new Sample<double>[limit];
        return page[..store.Hot.Readings.Read(series, range, page)];
    }
}
