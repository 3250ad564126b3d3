using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>Keeps one channel in order of time, by passing over duplicates and readings that come after newer ones.</summary>
internal struct ChannelOrderFilter
{
    private const long ShortestGap = 10 * UnixTime.Second;
    private const long ClockSlack = 2 * UnixTime.Second;

    private TypicalInterval _interval;
    private long _last;

    // The stretch that a clock skipped when it leapt into the future. If it comes back there, the leap was wrong and must not hide the present.
    private TimeRange _skipped;

    public bool Accepts(long time, RuleContext context, out bool afterGap)
    {
        var interval = time - _last;
        if (interval <= 0)
        {
            afterGap =
                time > _skipped.From
                && time < _skipped.To
                && _last > context.Now
                && time <= context.Now + ClockSlack
                && context.IsFresh(time);
            if (afterGap)
            {
                (_last, _skipped) = (time, default);
            }

            return afterGap;
        }

        afterGap = interval > ShortestGap && interval > 3 * _interval.Value;
        if (interval > ClockSlack && time > context.Now + ClockSlack && _last <= context.Now + ClockSlack)
        {
            _skipped = new TimeRange(_last, time);
        }

        if (_last != 0)
        {
            _interval.Add(interval);
        }

        _last = time;
        return true;
    }
}
