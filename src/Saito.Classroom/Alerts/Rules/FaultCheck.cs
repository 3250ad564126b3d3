using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>Finds impossible and stuck values in one family of channels.</summary>
internal sealed class FaultCheck(RuleContext context)
{
    private const int FewestStuckSamples = 10;

    private readonly Episode _episode = context.NewEpisode(AlertKind.SensorFault);
    private Streak _impossible;
    private double _value = double.NaN;
    private long _sameSince;
    private long _sameSamples;

    /// <summary>Whether the value could be true. A stuck one could, so it still goes to its rule.</summary>
    public bool Passes(in Step step)
    {
        var (sensor, time, value, _) = step;
        var possible = value >= sensor.Least && value <= sensor.Most;
        if (_impossible.Lasts(step, !possible, sensor.FaultSeconds) && _episode.Wants(Severity.Technical, time))
        {
            _episode.Raise(
                Severity.Technical,
                sensor.Channel,
                _impossible.Since,
                time,
                value,
                value < sensor.Least ? sensor.Least : sensor.Most,
                $"{sensor.Label} reads {value:G5} {sensor.Unit}, which cannot be right, so check the sensor."
            );
        }

        var stuck = sensor.StuckMinutes > 0 && IsStuck(step);
        if (stuck && _episode.Wants(Severity.Technical, time))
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

        _episode.Settle(time, possible && !stuck, 30);
        return possible;
    }

    private bool IsStuck(in Step step)
    {
        if (step.Value != _value || step.AfterGap)
        {
            (_value, _sameSince, _sameSamples) = (step.Value, step.Time, 0);
        }

        return ++_sameSamples >= FewestStuckSamples
            && step.Time - _sameSince >= step.Sensor.StuckMinutes * UnixTime.Minute;
    }
}
