using Microsoft.Extensions.Logging;
using Microsoft.Extensions.Time.Testing;
using Saito.Pipeline;
using Saito.Storage;

namespace Saito.Tests.Writing;

public sealed class WriterTests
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
            using var rig = new Rig(backend, lanes: 3);
            var (stored, duplicates, conflicts) = (0, 0, 0);
            for (var message = 0; message < 40; message++)
            {
                var (channel, first) = (
                    $"c{random.Next(8)}",
                    UnixTime.StartOfDay(Rig.Now) + (random.Next(-5000, 5000) * UnixTime.Second)
                );
                var values = Enumerable
                    .Range(0, random.Next(1, 1500))
                    .Select(_ => random.Next(300) == 0 ? 2 : 1)
                    .ToList();
                rig.Send($$"""{"ts":{{first}},"hz":1,"{{channel}}":[{{string.Join(',', values)}}]}""");
                foreach (var (index, value) in values.Index())
                {
                    var key = (channel, first + (index * UnixTime.Second));
                    _ =
                        model.TryAdd(key, value) ? stored++
                        : model[key] == value ? duplicates++
                        : conflicts++;
                }

                if (message == 30)
                {
                    rig.Settle();
                }
            }

            Assert.Equal(new(stored + duplicates + conflicts, stored, duplicates, conflicts, 0), rig.Settle());
            Assert.Equal(
                model
                    .OrderBy(row => row.Key)
                    .Select(row => new Reading(row.Key.Time, "band", row.Key.Channel, row.Value)),
                rig.Readings()
            );
        }
    }

    [Theory]
    [MemberData(nameof(Backends))]
    public void ReplayingTheWholeJournalChangesNothing(string name)
    {
        using var backend = new Backend(name);
        List<Reading> before;
        using (var rig = new Rig(backend))
        {
            rig.Send("""{"ts":1790000000,"hr":81,"temp":nan,"grid":[[1]]}""");
            rig.Send("""{"ts":1790000000,"hr":82,"grid":[[2]]}""");
            rig.Send("83", "saito/band/hr");
            before = rig.Readings();
            Assert.Contains(rig.Rejects(), reject =>
                reject.Reason.StartsWith("Conflict", StringComparison.Ordinal)
                && reject.Payload.EndsWith(":82}", StringComparison.Ordinal)
            );
        }

        File.Delete(backend.Folder["journal/checkpoint"]);

        using var replay = new Rig(backend);
        Assert.Equal(new(6, 0, 3, 3, 0), replay.Settle());
        Assert.Equal([81, 83], before.Select(reading => reading.Value));
        Assert.Equal(before, replay.Readings());
        Assert.Equal("[[1]]", Assert.Single(replay.Frames()).Value);
        Assert.Equal(3, replay.Rejects().Count);
    }

    [Fact]
    public void ARowThatTheDatabaseRefusesIsSetAsideAlone()
    {
        using var rig = new Rig();
        rig.Backend.Run(
            "CREATE TRIGGER Picky BEFORE INSERT ON Readings WHEN NEW.Value = 613 BEGIN SELECT RAISE(ABORT, 'not this one'); END"
        );

        rig.Send($$"""{"ts":1789000000,"hz":1,"a":[1],"b":[{{string.Join(',', Enumerable.Range(0, 998))}}],"c":[1]}""");

        Assert.Equal(new(1000, 999, 0, 1, 0), rig.Settle());
        Assert.Equal(999, rig.Readings().Count);
        Assert.Contains("not this one", Assert.Single(rig.Rejects()).Reason, StringComparison.Ordinal);
    }

    [Fact]
    public async Task CatchingUpCoversWhatIsAppendedAndNotYetSynced()
    {
        using var rig = new Rig();
        for (var sent = 1; sent <= 50; sent++)
        {
            rig.Send("1", "saito/band/checkin");

            Assert.True(await rig.Writer.CatchUpAsync(Wait.Patience, CancellationToken.None));

            Assert.Equal(sent, rig.Writer.Counts.Stored);
        }
    }

    [Fact]
    public void TenMinutesOfFailureMeanFewTriesAndFewerLogLines()
    {
        var (clock, log) = (new FakeTimeProvider(), new CountingLog());
        var outage = new RetryPolicy("Writing", clock, log);
        var tries = 0;
        for (var end = clock.GetUtcNow().AddMinutes(10); clock.GetUtcNow() < end; tries++)
        {
            clock.Advance(outage.Failed(new IOException("refused")));
        }

        Assert.Equal("refused", outage.Problem);
        outage.Succeeded();

        Assert.InRange(tries, 100, 250);
        Assert.InRange(log.Lines, 10, 12);
        Assert.Null(outage.Problem);
    }

    private sealed class CountingLog : ILogger
    {
        public int Lines { get; private set; }

        public IDisposable? BeginScope<TState>(TState state)
            where TState : notnull => null;

        public bool IsEnabled(LogLevel logLevel) => true;

        public void Log<TState>(
            LogLevel logLevel,
            EventId eventId,
            TState state,
            Exception? exception,
            Func<TState, Exception?, string> formatter
        ) => Lines++;
    }
}
