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

    public override void Add(in Step step)
    {
        var (time, load) = (step.Time, step.Value);
        if (step.Sensor.Part != Sensor.Whole)
        {
            _corners[step.Sensor.Part] = new(time, load);
            load = 0;
            foreach (var corner in _corners)
            {
                (time, load) = (Math.Min(time, corner.Time), load + corner.Value);
            }
        }

        if (context.Wearer.ShouldStayHere && (time > _last || (time > 0 && step.AfterGap)))
        {
            _last = time;
            Judge(step with { Time = time, Value = load });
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

    private void Judge(in Step step)
    {
        var limit = Math.Max(LightestStudent, ShareLeft * _weight.Level);
        if (_away.Lasts(step, _weight.IsKnown && step.Value < limit, 5) && _episode.Wants(Severity.Warning, step.Time))
        {
            _episode.Raise(
                Severity.Warning,
                step.Sensor.Channel,
                _away.Since,
                step.Time,
                step.Value,
                Math.Round(limit),
                $"The student left the {(context.Wearer.Place == Place.Seat ? "seat" : "mat")}: its load fell from about {_weight.Level:0} to {step.Value:0}."
            );
        }

        if (step.Value >= limit)
        {
            _weight.Add(step.Time, step.Value);
        }

        _episode.Settle(step.Time, step.Value >= 1.5 * limit && !step.AfterGap, 5);
    }
}
