using Saito.Storage;

namespace Saito.Tests;

internal static class Fuzzing
{
    public static Random NewRandom() => FaultRun.NewRandom(TestContext.Current.TestOutputHelper!.WriteLine);

    /// <summary>
    /// Sends corrupted input to a pipeline, or in the long form to a hundred, and checks what each has stored.
    /// </summary>
    public static void Run(int rounds, Action<TestPipeline, Random, int> send)
    {
        var random = NewRandom();
        for (var run = 0; run < FaultRun.Size(1, 100); run++)
        {
            using var pipeline = new TestPipeline();
            for (var round = 0; round < rounds; round++)
            {
                send(pipeline, random, round);
            }

            var counts = pipeline.Settle();
            var readings = pipeline.Readings();
            Assert.Equal(counts.Stored, readings.Count + pipeline.Frames().Count);
            Assert.True(counts.Stored > 100 && counts.Rejected > 10, counts.ToString());
            Assert.DoesNotContain(readings, reading =>
                !double.IsFinite(reading.Value)
                || reading.Time < 946_684_800 * UnixTime.Second
                || reading.Time > TestPipeline.Now + (11 * UnixTime.Minute)
            );
        }
    }
}
