using Saito.Classroom.Alerts.Rules;
using static Saito.Tests.Clocks.WatchedPipeline;

namespace Saito.Tests.Clocks;

public sealed class DangerousEpisodeTests
{
    private const int Seeds = 200;
    private const int Seconds = 180;
    private const int DangerSeconds = 60;

    [Fact]
    public void AnyMixOfClockFaultsGapsRepeatsAndRestartsGivesExactlyOneUrgentAlert()
    {
        using var watched = new WatchedPipeline();
        for (var seed = 0; seed < Seeds; seed++)
        {
            var device = $"seed-{seed}";
            var start = watched.Seconds + 1;
            var onset = Play(watched, device, start, new Random(seed));

            var urgent = watched.Alerts.FindAll(entry =>
                entry.Alert.Device == device && entry.Alert.Severity == Severity.Urgent
            );
            Assert.True(urgent.Count == 1, $"Seed {seed} gave {urgent.Count} urgent alerts.");
            Assert.InRange(urgent[0].At - start, onset, onset + DangerSeconds);
        }
    }

    /// <summary>Plays one device's three minutes, and returns the second in which its danger began.</summary>
    private static int Play(WatchedPipeline watched, string device, double start, Random random)
    {
        var clocks = WrongClock.All.Values.ToArray();
        var clock = random.GetItems(clocks, 1)[0];
        var onset = random.Next(60);
        var bootedAt = 0;
        var silentUntil = 0;
        for (var second = 0; second < Seconds; second++)
        {
            // The device restarts, and comes back with another fault.
            if (random.Next(40) == 0)
            {
                clock = random.GetItems(clocks, 1)[0];
                bootedAt = second;
            }

            if (second >= silentUntil && random.Next(25) == 0)
            {
                silentUntil = second + random.Next(2, 12);
            }

            if (second < silentUntil)
            {
                continue;
            }

            var isInDanger = second >= onset && second < onset + DangerSeconds;
            var rate = (isInDanger ? 205 : 80) + random.Next(4);
            var ts = clock.Ts(Ts(start + bootedAt), (second - bootedAt) * 1000);
            var payload = $$"""{"ts":{{ts}},"hr":{{rate}}}""";
            var at = start + second + (0.05 * random.NextDouble());
            watched.Send(at, payload, $"saito/{device}");
            if (random.Next(10) == 0)
            {
                watched.Send(at + 0.3, payload, $"saito/{device}");
            }
        }

        return onset;
    }
}
