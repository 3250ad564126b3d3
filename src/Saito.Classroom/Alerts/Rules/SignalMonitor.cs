namespace Saito.Classroom.Alerts.Rules;

/// <summary>Notices when a device, or a vital sign of it, goes silent in a lesson.</summary>
internal sealed class SignalMonitor(RuleContext context)
{
    private readonly long _wornSince = context.Now;
    private readonly SignalRule _device = new(context, "reading");
    private readonly SignalRule _pulse = new(context, "heart rate");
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

        _device.RecordArrival(sensor.Channel);
        if (sensor.Kind == SensorKind.Heart)
        {
            _pulse.RecordArrival(sensor.Channel);
        }
    }

    public void Tick(long now)
    {
        // A cuff is silent between measurements.
        if (_device.LastArrival != 0 || !_hasCuff)
        {
            _device.Check(_wornSince, now);
        }

        // The pulse is missed by itself only while the device sends other readings, so a silent device is one alert.
        if (_pulse.LastArrival != 0)
        {
            _pulse.Check(_device.ResumedAt, _device.LastArrival);
        }
    }
}
