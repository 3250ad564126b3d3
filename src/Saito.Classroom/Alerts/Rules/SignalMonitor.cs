using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>Notices when a device goes silent in a lesson, or one vital sign does while the rest flow.</summary>
internal sealed class SignalMonitor(RuleContext context)
{
    private static readonly VitalChannel[] Vitals = VitalChannel.All;

    // For each sensor, its place in Vitals or -1.
    private static readonly int[] VitalOfSensor = Array.ConvertAll(Sensor.All, sensor =>
        Array.FindIndex(Vitals, vital => vital.Channel == sensor.Channel)
    );

    private readonly long _wornSince = context.Now;
    private readonly SignalRule _device = new(context, "reading", UnixTime.Minute);
    private readonly SignalRule?[] _vitals = new SignalRule?[Vitals.Length];
    private bool _hasCuff;

    public void RecordArrival(Sensor sensor, long time)
    {
        if (sensor.Kind == SensorKind.Pressure)
        {
            _hasCuff = true;
            return;
        }

        if (!context.IsFresh(time))
        {
            return;
        }

        // A silence that ends between two ticks counts too, so that no alert depends on when the ticks fall.
        var index = VitalOfSensor[sensor.Index];
        var vital = index < 0 ? null : RuleOf(index);
        if (_device.IsOverdue || (vital is not null && vital.IsOverdue))
        {
            Tick(context.Now);
        }

        _device.RecordArrival(sensor.Channel);
        vital?.RecordArrival(sensor.Channel);
    }

    public void Tick(long now)
    {
        // A cuff is silent between measurements.
        if (_device.LastArrival != 0 || !_hasCuff)
        {
            _device.Check(_wornSince, now);
        }

        for (var index = 0; index < Vitals.Length; index++)
        {
            var isExpected = (context.Wearer.Expected & Vitals[index].Sign) != 0;
            var vital = isExpected ? RuleOf(index) : _vitals[index];

            // A sensor that has lost the skin loses the pulse first, and that alert stands for the others.
            var isCovered = index > 0 && _vitals[0]?.IsOpen == true && vital?.IsOpen == false;
            if (!isCovered)
            {
                // Only the time in which other readings came counts, so a silent device is one alert.
                vital?.Check(_device.ResumedAt, _device.LastArrival);
            }
        }
    }

    private SignalRule RuleOf(int index)
    {
        var vital = Vitals[index];
        return _vitals[index] ??= new SignalRule(context, vital.Name, vital.StartTimeout, vital.Channel);
    }
}
