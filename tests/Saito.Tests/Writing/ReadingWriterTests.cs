using Saito.Pipeline.Writing;
using Saito.Storage;

namespace Saito.Tests.Writing;

public sealed class ReadingWriterTests
{
    public static TheoryData<string> Backends => Backend.All;

    [Theory]
    [MemberData(nameof(Backends))]
    public void RepeatsConflictsAndLateDataSortOutAsAModelSays(string name)
    {
        using var backend = new Backend(name);
        var random = new Random(21);
        var model = new Dictionary<(string Channel, long Time), double>();
        for (var start = 0; start < 3; start++)
        {
            using var pipeline = new TestPipeline(backend, lanes: 3);
            var stored = 0;
            var duplicates = 0;
            var conflicts = 0;
            for (var message = 0; message < 40; message++)
            {
                var channel = $"c{random.Next(8)}";
                var first = UnixTime.StartOfDay(TestPipeline.Now) + (random.Next(-5000, 5000) * UnixTime.Second);
                var count = random.Next(1, 1500);

                // Nearly every value is 1, so most repeats are duplicates and a few are conflicts.
                var values = Enumerable.Range(0, count).Select(_ => random.Next(300) == 0 ? 2 : 1).ToList();
                pipeline.Send($$"""{"ts":{{first}},"hz":1,"{{channel}}":[{{string.Join(',', values)}}]}""");
                foreach (var (index, value) in values.Index())
                {
                    var key = (channel, first + (index * UnixTime.Second));
                    if (model.TryAdd(key, value))
                    {
                        stored++;
                    }
                    else if (model[key] == value)
                    {
                        duplicates++;
                    }
                    else
                    {
                        conflicts++;
                    }
                }

                if (message == 30)
                {
                    pipeline.Settle();
                }
            }

            var received = stored + duplicates + conflicts;
            var expected = model
                .OrderBy(row => row.Key)
                .Select(row => new Reading(row.Key.Time, "band", row.Key.Channel, row.Value));
            Assert.Equal(new ReadingCounts(received, stored, duplicates, conflicts, Waiting: 0), pipeline.Settle());
            Assert.Equal(expected, pipeline.Readings());
        }
    }

    [Theory]
    [MemberData(nameof(Backends))]
    public void ReplayingTheWholeJournalChangesNothing(string name)
    {
        using var backend = new Backend(name);
        List<Reading> before;
        using (var pipeline = new TestPipeline(backend))
        {
            pipeline.Send("""{"ts":1790000000,"hr":81,"temp":nan,"grid":[[1]]}""");
            pipeline.Send("""{"ts":1790000000,"hr":82,"grid":[[2]]}""");
            pipeline.Send("83", "saito/band/hr");
            before = pipeline.Readings();
        }

        File.Delete(backend.Folder["journal/checkpoint"]);

        using var replay = new TestPipeline(backend);
        Assert.Equal(
            new ReadingCounts(Received: 6, Stored: 0, Duplicates: 3, Rejected: 3, Waiting: 0),
            replay.Settle()
        );
        Assert.Equal([81, 83], before.Select(reading => reading.Value));
        Assert.Equal(before, replay.Readings());
        Assert.Equal("[[1]]", Assert.Single(replay.Frames()).Value);
        Assert.Equal(3, replay.Rejects().Count);
    }

    [Fact]
    public void ASecondValueForATimeIsRejectedAsAConflict()
    {
        using var pipeline = new TestPipeline();
        pipeline.Send("""{"ts":1790000000,"hr":81}""");
        pipeline.Send("""{"ts":1790000000,"hr":82}""");

        var reject = Assert.Single(pipeline.Rejects());

        Assert.StartsWith("Conflict", reject.Reason, StringComparison.Ordinal);
        Assert.Equal("""{"ts":"2026-09-21T14:13:20.000000Z","value":82}""", reject.Payload);
    }

    [Fact]
    public void ARowThatTheDatabaseRefusesIsSetAsideAlone()
    {
        using var pipeline = new TestPipeline();
        pipeline.Backend.Run(
            """
            CREATE TRIGGER Picky BEFORE INSERT ON Readings WHEN NEW.Value = 613
            BEGIN SELECT RAISE(ABORT, 'not this one'); END
            """
        );
        var values = string.Join(',', Enumerable.Range(0, 998));

        pipeline.Send($$"""{"ts":1789000000,"hz":1,"a":[1],"b":[{{values}}],"c":[1]}""");

        Assert.Equal(
            new ReadingCounts(Received: 1000, Stored: 999, Duplicates: 0, Rejected: 1, Waiting: 0),
            pipeline.Settle()
        );
        Assert.Equal(999, pipeline.Readings().Count);
        Assert.Contains("not this one", Assert.Single(pipeline.Rejects()).Reason, StringComparison.Ordinal);
    }

    [Fact]
    public async Task CatchingUpCoversWhatIsAppendedAndNotYetSynced()
    {
        using var pipeline = new TestPipeline();
        for (var sent = 1; sent <= 50; sent++)
        {
            pipeline.Send("1", "saito/band/checkin");

            Assert.True(await pipeline.Writer.CatchUpAsync(Wait.HangTimeout, CancellationToken.None));

            Assert.Equal(sent, pipeline.Writer.Counts.Stored);
        }
    }
}
