using Saito.Diagnostics.Bench;
using Saito.Diagnostics.Drives;
using Saito.Diagnostics.Studies;
using Saito.Storage;
using Saito.Storage.Database;

namespace Saito.Tests.Diagnostics;

public sealed class StudyTests
{
    [Theory]
    [InlineData(StudyKey.Natural)]
    [InlineData(StudyKey.OrderedGuid)]
    [InlineData(StudyKey.RandomGuid)]
    public void ARowThatGoesMissingFailsTheTimingsThatShouldHaveFoundIt(StudyKey key)
    {
        using var folder = new Scratch();
        using var scratch = new ScratchStore(new StoreOptions { DataFolder = folder.Path }, folder.Path, key);
        var trial = new Trial(
            scratch,
            key,
            new StudyPlan(700, [2], TimeSpan.Zero),
            folder.Path,
            folder.Path,
            CancellationToken.None
        );
        var rows = new StudyRows(scratch.Store, 700);
        trial.Insert(2);
        Assert.Equal(700, trial.SelectEachRow(2).Rows);

        scratch.Hot.Delete(rows.KeyOf(400), rows.SampleOf(400).Time);

        Assert.Throws<InvalidDataException>(() => trial.SelectEachRow(2));
        if (key != StudyKey.RandomGuid)
        {
            Assert.Contains(
                "699 rows were read back",
                Assert.Throws<InvalidDataException>(() => trial.Select(2)).Message,
                StringComparison.Ordinal
            );
            Assert.Contains(
                "699 rows were in the text",
                Assert.Throws<InvalidDataException>(trial.Archive).Message,
                StringComparison.Ordinal
            );
        }
    }

    [Fact]
    public void RandomGuidsOfOneSeriesAreDistinctAndSpreadEvenlyInEveryByte()
    {
        var keys = Enumerable
            .Range(0, 25_600)
            .Select(moment => RandomGuid.Of(new(1, 1), TestPipeline.Now + (moment * 200_000L)))
            .ToList();

        Assert.Equal(keys.Count, keys.DistinctBy(Convert.ToHexString).Count());
        Assert.All(Enumerable.Range(0, 16), place =>
            Assert.All(keys.CountBy(key => key[place]), values => Assert.InRange(values.Value, 50, 160))
        );
    }

    [Fact]
    public void TheQuickDriveGetsTheDataAndTheLargeOneTheArchiveAndMemoryNothing()
    {
        var advice = Recommendation.From([
            Place("/disk", Drive("/disk", free: 4_000), [100, 90, 90]),
            Place("/shm", Drive("/shm", free: 9_000) with { IsMemory = true }, [900, 900, 900]),
            Place("/nvme", Drive("/nvme", free: 100), [500, 500, 600]),
            Place("/nvme/more", Drive("/nvme", free: 8_000), [400, 400, 400]),
        ]);

        Assert.Equal(
            (KeyKind.Natural, 1, "/nvme", "/nvme", "/disk"),
            (advice.Key, advice.Writers, advice.Database, advice.Data, advice.Archive)
        );
        Assert.Contains(advice.Reasons, reason => reason.StartsWith("Keep nothing on /shm", StringComparison.Ordinal));
    }

    [Theory]
    [InlineData(100, 380, 400, 1.05, 4, KeyKind.Natural)]
    [InlineData(100, 200, 400, 1.5, 16, KeyKind.Guid)]
    [InlineData(400, 380, 100, 0.7, 1, KeyKind.Natural)]
    public void ASqlServerGetsTheFewestWritersAndTheSimplestKeyThatKeepUp(
        int one,
        int four,
        int sixteen,
        double guidShare,
        int writers,
        KeyKind key
    )
    {
        var advice = Recommendation.From([
            Place("db", null, [one, four, sixteen], guidShare),
            Place("/slow-sync", Drive("/a", free: 1), [50, 50, 50], syncMilliseconds: 8),
            Place("/quick-sync", Drive("/b", free: 1), [40, 40, 40], syncMilliseconds: 0.1),
        ]);

        Assert.Equal(
            (key, writers, "db", "/quick-sync", "/slow-sync"),
            (advice.Key, advice.Writers, advice.Database, advice.Data, advice.Archive)
        );
    }

    [Fact]
    public void MemoryAloneIsRecommendedForNothing()
    {
        var advice = Recommendation.From([Place("/shm", Drive("/shm", free: 1) with { IsMemory = true }, [9, 9, 9])]);

        Assert.Equal((null, null, null), (advice.Database, advice.Data, advice.Archive));
    }

    private static Volume Drive(string mount, long free) =>
        new(mount, "ext4", IsMemory: false, free << 30, 10_000L << 30);

    private static PlaceFigures Place(
        string name,
        Volume? volume,
        int[] rates,
        double guidShare = 0.8,
        double syncMilliseconds = 1
    ) =>
        new()
        {
            Name = name,
            Product = "",
            Volume = volume,
            Sync = volume is null ? null : Latency.Of([syncMilliseconds]),
            Timings =
            [
                new(Operation.Archive, StudyKey.Natural, Approach.Saito, 1, 1, 1),
                .. from key in Enum.GetValues<StudyKey>()
                from step in rates.Zip([1, 4, 16])
                select new Timing(
                    Operation.Insert,
                    key,
                    Approach.Saito,
                    step.Second,
                    step.First,
                    key == StudyKey.Natural ? 1 : 1 / guidShare
                ),
            ],
        };
}
