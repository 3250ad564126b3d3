using Saito.Storage;

namespace Saito.Tests;

internal static class Fuzzing
{
    public static Random NewRandom() => FaultRun.NewRandom(TestContext.Current.TestOutputHelper!.WriteLine);

    /// <summary>
    /// Sends mangled input to a pipeline, or in the long form to a hundred, and checks what each has stored.
    /// </summary>
    public static void Run(int rounds, Action<Rig, Random, int> send)
    {
        var random = NewRandom();
        for (var pipeline = 0; pipeline < FaultRun.Size(1, 100); pipeline++)
        {
            using var rig = new Rig();
            for (var round = 0; round < rounds; round++)
            {
                send(rig, random, round);
            }

            var counts = rig.Settle();
            var readings = rig.Readings();
            Assert.Equal(counts.Stored, readings.Count + rig.Frames().Count);
            Assert.True(counts.Stored > 100 && counts.Rejected > 10, counts.ToString());
            Assert.DoesNotContain(readings, reading =>
                !double.IsFinite(reading.Value)
                || reading.Time < 946_684_800 * UnixTime.Second
                || reading.Time > Rig.Now + (11 * UnixTime.Minute)
            );
        }
    }
}
