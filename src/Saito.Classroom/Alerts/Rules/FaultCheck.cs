using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>Finds impossible and stuck values in the channels of one kind of sensor.</summary>
internal sealed class FaultCheck(RuleContext context)
{
    private const int FewestStuckSamples = 10;
    private const int CalmSeconds = 30;

    private readonly Episode _episode = context.NewEpisode(AlertKind.SensorFault);
    private Streak _impossible;
    private double _value = double.NaN;
    private long _sameSince;
    private long _sameSamples;

    /// <summary>Whether the value could be true. A stuck one could, so it still goes to its rule.</summary>
    public bool IsBelievable(in SensorReading reading, Rule? rule)
    {
        var sensor = reading.Sensor;
        var isPlausible = reading.Value >= sensor.Minimum && reading.Value <= sensor.Maximum;
        var isCollapse = reading.Value < sensor.Minimum && rule is not null && rule.IsCollapse(reading);
        var isCode = reading.Value == sensor.NoValueCode && rule?.HasReachedCode(reading) != true;
        var isBelievable = (isPlausible && !isCode) || isCollapse;
        var isFault = _impossible.Lasts(reading, !isBelievable, sensor.FaultSeconds);
        if (isFault && _episode.ShouldRaise(Severity.Technical, reading.Time))
        {
            RaiseImpossible(reading);
        }

        var isStuck = sensor.StuckMinutes > 0 && IsStuck(reading) && !isCollapse;
        if (isStuck && _episode.ShouldRaise(Severity.Technical, reading.Time))
        {
            RaiseStuck(reading);
        }

        _episode.EndAfterCalm(reading.Time, isBelievable && !isStuck, CalmSeconds);
        return isBelievable;
    }

    private bool IsStuck(in SensorReading reading)
    {
        if (reading.Value != _value || reading.AfterGap)
        {
            _value = reading.Value;
            _sameSince = reading.Time;
            _sameSamples = 0;
        }

        _sameSamples++;
        return _sameSamples >= FewestStuckSamples
            && reading.Time - _sameSince >= reading.Sensor.StuckMinutes * UnixTime.Minute;
    }

    private void RaiseImpossible(in SensorReading reading)
    {
        var sensor = reading.Sensor;
        var meaning = reading.Value == sensor.NoValueCode ? "is a code for no value" : "cannot be right";
        _episode.Raise(
            Severity.Technical,
            sensor.Channel,
            _impossible.Since,
            reading.Time,
            reading.Value,
            reading.Value < sensor.Minimum ? sensor.Minimum : sensor.Maximum,
            $"{sensor.Label} reads {reading.Value:G5} {sensor.Unit}, which {meaning}, so check the sensor."
        );
    }

    private void RaiseStuck(in SensorReading reading)
    {
        var sensor = reading.Sensor;
        var amount = FormattableString.Invariant($"{reading.Value:G5} {sensor.Unit}");
        var minutes = (reading.Time - _sameSince) / UnixTime.Minute;
        _episode.Raise(
            Severity.Technical,
            sensor.Channel,
            _sameSince,
            reading.Time,
            reading.Value,
            reading.Value,
            $"{sensor.Label} has been exactly {amount} for {minutes} minutes, so the sensor may be stuck."
        );
    }
}
