using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>Finds impossible and stuck values in the channels of one kind of sensor.</summary>
internal sealed class FaultCheck(RuleContext context)
{
    private const int FewestStuckSamples = 10;

    private readonly Episode _episode = context.NewEpisode(AlertKind.SensorFault);
    private Streak _impossible;
    private double _value = double.NaN;
    private long _sameSince;
    private long _sameSamples;

    /// <summary>Whether the value could be true. A stuck one could, so it still goes to its rule.</summary>
    public bool Check(in SensorReading reading)
    {
        var (sensor, time, value, _) = reading;
        var possible = value >= sensor.Minimum && value <= sensor.Maximum;
        if (
            _impossible.Lasts(reading, !possible, sensor.FaultSeconds) && _episode.ShouldRaise(Severity.Technical, time)
        )
        {
            _episode.Raise(
                Severity.Technical,
                sensor.Channel,
                _impossible.Since,
                time,
                value,
                value < sensor.Minimum ? sensor.Minimum : sensor.Maximum,
                $"{sensor.Label} reads {value:G5} {sensor.Unit}, which cannot be right, so check the sensor."
            );
        }

        var stuck = sensor.StuckMinutes > 0 && IsStuck(reading);
        if (stuck && _episode.ShouldRaise(Severity.Technical, time))
        {
            _episode.Raise(
                Severity.Technical,
                sensor.Channel,
                _sameSince,
                time,
                value,
                value,
                $"{sensor.Label} has been exactly {value:G5} {sensor.Unit} for {(time - _sameSince) / UnixTime.Minute} minutes, so the sensor may be stuck."
            );
        }

        _episode.EndAfterCalm(time, possible && !stuck, 30);
        return possible;
    }

    private bool IsStuck(in SensorReading reading)
    {
        if (reading.Value != _value || reading.AfterGap)
        {
            (_value, _sameSince, _sameSamples) = (reading.Value, reading.Time, 0);
        }

        return ++_sameSamples >= FewestStuckSamples
            && reading.Time - _sameSince >= reading.Sensor.StuckMinutes * UnixTime.Minute;
    }
}
