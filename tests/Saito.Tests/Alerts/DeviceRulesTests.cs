using Saito.Classroom.Alerts.Rules;
using Saito.Storage;

namespace Saito.Tests.Alerts;

public sealed class DeviceRulesTests
{
    [Fact]
    public void ADeviceWithEveryChannelTakesUnder32Kilobytes()
    {
        // The first device also pays for the tables that all devices share.
        RunDevice();
        var before = GC.GetAllocatedBytesForCurrentThread();

        RunDevice();

        Assert.InRange(GC.GetAllocatedBytesForCurrentThread() - before, 1, 32_000);
    }

    private static void RunDevice()
    {
        var rules = new DeviceRules("band", (_, _) => { });
        rules.SetWearer("ana", new Wearer(LessonSince: TestPipeline.Now), TestPipeline.Now);
        for (var sample = 0; sample < 32 * 60; sample++)
        {
            var time = TestPipeline.Now + (sample * UnixTime.Second / 32);
            foreach (var sensor in Sensor.All)
            {
                rules.Add(sensor, time, Math.Clamp(80, sensor.Minimum, sensor.Maximum), time);
            }
        }
    }
}
