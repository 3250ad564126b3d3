using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>A student who was on their seat or mat in this meditation, and whose weight has gone from it.</summary>
internal sealed class PlaceRule(RuleContext context) : Rule
{
    private const double LightestStudent = 50;
    private const double ShareLeft = 0.25;

    private readonly Episode _episode = context.NewEpisode(AlertKind.LeftPlace);
    private readonly Sample<double>[] _corners = new Sample<double>[4];
    private Baseline _weight;
    private Streak _away;
    private long _last;

    public override void Add(in SensorReading reading)
    {
        var (time, load) = (reading.Time, reading.Value);
        if (reading.Sensor.Part != Sensor.Whole)
        {
            _corners[reading.Sensor.Part] = new(time, load);
            load = 0;
            foreach (var corner in _corners)
            {
                (time, load) = (Math.Min(time, corner.Time), load + corner.Value);
            }
        }

        if (context.Wearer.ShouldStayHere && (time > _last || (time > 0 && reading.AfterGap)))
        {
            _last = time;
            Judge(reading with { Time = time, Value = load });
        }
    }

    public override void Tick(long now)
    {
        if (!context.Wearer.ShouldStayHere)
        {
            (_weight, _away) = (default, default);
            _episode.End(now);
        }
    }

    private void Judge(in SensorReading reading)
    {
        var limit = Math.Max(LightestStudent, ShareLeft * _weight.Level);
        if (
            _away.Lasts(reading, _weight.IsKnown && reading.Value < limit, 5)
            && _episode.ShouldRaise(Severity.Warning, reading.Time)
        )
        {
            _episode.Raise(
                Severity.Warning,
                reading.Sensor.Channel,
                _away.Since,
                reading.Time,
                reading.Value,
                Math.Round(limit),
                $"The student left the {(context.Wearer.Place == Place.Seat ? "seat" : "mat")}: its load fell from about {_weight.Level:0} to {reading.Value:0}."
            );
        }

        if (reading.Value >= limit)
        {
            _weight.Add(reading.Time, reading.Value);
        }

        _episode.EndAfterCalm(reading.Time, reading.Value >= 1.5 * limit && !reading.AfterGap, 5);
    }
}
