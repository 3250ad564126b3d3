using Saito.Pipeline.Payloads;
using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>A student who was on their seat or mat in this meditation, and whose weight has gone from it.</summary>
internal sealed class PlaceRule(RuleContext context) : Rule
{
    private const double LightestStudent = 50;
    private const double ShareLeft = 0.25;
    private const int DelaySeconds = 5;

    private readonly Episode _episode = context.NewEpisode(AlertKind.LeftPlace);
    private readonly Sample<double>[] _corners = new Sample<double>[4];
    private Baseline _weight;
    private Streak _away;
    private long _lastTime;
    private bool _hasNewtons;

    public override void Add(in SensorReading reading)
    {
        // A frame is in the mat's own units, so it counts only for a mat that gives no load.
        var isFrame = reading.Sensor.Channel == MatFrame.Channel;
        if (isFrame && _hasNewtons)
        {
            return;
        }

        if (!isFrame && !_hasNewtons)
        {
            _hasNewtons = true;
            _weight = default;
        }

        var whole = reading.Sensor.Part == Sensor.Whole ? reading : AddCorner(reading);
        var isNew = whole.Time > _lastTime || (whole.Time > 0 && whole.AfterGap);
        if (context.Wearer.ShouldStayHere && isNew)
        {
            _lastTime = whole.Time;
            Judge(whole);
        }
    }

    public override void Tick(long now)
    {
        if (!context.Wearer.ShouldStayHere)
        {
            _weight = default;
            _away = default;
            _episode.End(now);
        }
    }

    /// <summary>The load of all four corners, at the time of the one that was heard from longest ago.</summary>
    private SensorReading AddCorner(in SensorReading reading)
    {
        _corners[reading.Sensor.Part] = new(reading.Time, reading.Value);
        var time = reading.Time;
        var load = 0.0;
        foreach (var corner in _corners)
        {
            time = Math.Min(time, corner.Time);
            load += corner.Value;
        }

        return reading with
        {
            Time = time,
            Value = load,
        };
    }

    private void Judge(in SensorReading reading)
    {
        var load = reading.Value;
        var limit = Math.Max(LightestStudent, ShareLeft * _weight.Level);
        var hasLeft = _away.Lasts(reading, _weight.IsKnown && load < limit, DelaySeconds);
        if (hasLeft && _episode.ShouldRaise(Severity.Warning, reading.Time))
        {
            context.Movement.NoteLeftPlace(context.Now);
            var place = context.Wearer.Place == Place.Seat ? "seat" : "mat";
            _episode.Raise(
                Severity.Warning,
                reading.Sensor.Channel,
                _away.Since,
                reading.Time,
                load,
                Math.Round(limit),
                $"The student left the {place}: its load fell from about {_weight.Level:0} to {load:0}."
            );
        }

        if (load >= limit)
        {
            _weight.Add(reading.Time, load);
        }

        _episode.EndAfterCalm(reading, load >= 1.5 * limit, DelaySeconds);
    }
}
