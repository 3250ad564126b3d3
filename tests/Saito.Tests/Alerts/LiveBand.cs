using Saito.Classroom.Alerts.Rules;
using Saito.Storage;

namespace Saito.Tests.Alerts;

/// <summary>The rules of one device, in a lesson that starts at <see cref="TestPipeline.Now"/>.</summary>
internal sealed class LiveBand
{
    private readonly OrderedDictionary<Guid, Alert> _alerts = [];
    private readonly DeviceRules _rules;

    public LiveBand(VitalSigns expected = VitalSigns.None)
    {
        _rules = new DeviceRules("band", (_, alert) => _alerts[alert.Id] = alert);
        _rules.SetWearer("ana", new Wearer(LessonSince: TestPipeline.Now) { Expected = expected }, TestPipeline.Now);
    }

    /// <summary>Seconds since the lesson began.</summary>
    public int Second { get; private set; }

    public IEnumerable<Alert> Alerts => _alerts.Values;

    public IEnumerable<Alert> HealthAlerts => Alerts.Where(alert => alert.Severity != Severity.Technical);

    /// <summary>Sends a reading now, measured at the given second or else now.</summary>
    public void Send(string channel, double value, int? measuredAt = null) =>
        _rules.Add(Sensor.Of(channel)!, TimeOf(measuredAt ?? Second), value, TimeOf(Second));

    /// <summary>Sends a reading each second, or nothing where the value is null.</summary>
    public void Stream(string channel, int seconds, Func<int, double?> valueAt)
    {
        for (var second = 0; second < seconds; second++)
        {
            if (valueAt(second) is { } value)
            {
                Send(channel, value);
            }

            Pass(1);
        }
    }

    public void Pass(int seconds)
    {
        for (var passed = 0; passed < seconds; passed++)
        {
            Second++;
            _rules.Tick(TimeOf(Second));
        }
    }

    private static long TimeOf(int second) => TestPipeline.Now + (second * UnixTime.Second);
}
