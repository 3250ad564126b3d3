using Saito.Classroom.Alerts.Rules;
using Saito.Tests.Clocks;

namespace Saito.Tests.Ingest;

public sealed class RepeatFilterTests : IDisposable
{
    private readonly WatchedPipeline _watched = new();

    public void Dispose() => _watched.Dispose();

    [Fact]
    public void ASteadyFeverFromAHubAlertsAndIsStoredOnce()
    {
        Repeat("""{"core_temp":40.1}""", seconds: 20);

        Assert.Single(_watched.UrgentAt);
        Assert.Single(_watched.StoredAt("core_temp"));
    }

    [Fact]
    public void ACachedHeartRateGoesStaleWithoutBeingCalledStuck()
    {
        Repeat("""{"hr":72}""", seconds: 600);

        Assert.InRange(WatchedPipeline.SecondsOf(_watched.Live.Of("band").Latest("hr")!.Time), 60, 120);
        Assert.DoesNotContain(_watched.Alerts, entry => entry.Alert.Kind == AlertKind.SensorFault);
    }

    [Fact]
    public void ACuffsCachedReadingIsNoNewMeasurement()
    {
        Repeat("""{"bp_sys":120}""", seconds: 60);

        Assert.InRange(WatchedPipeline.SecondsOf(_watched.Live.Of("band").Latest("bp_sys")!.Time), 0, 1);
    }

    private void Repeat(string payload, int seconds)
    {
        for (var second = 0; second <= seconds; second += 2)
        {
            _watched.Send(second, payload, "zigbee2mqtt/band", _watched.Pipeline.Gateway());
        }
    }
}
