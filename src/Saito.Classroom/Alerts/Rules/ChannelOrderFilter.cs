using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>Keeps one channel in order of time. It passes over duplicates, and readings behind newer ones.</summary>
internal struct ChannelOrderFilter
{
    private const long ShortestGap = 10 * UnixTime.Second;
    private const long ClockSlack = 2 * UnixTime.Second;

    private TypicalInterval _interval;
    private long _last;

    // The time that a clock skipped when it leapt into the future. Ingest brings devices' own times back to the
    // present, but it may stamp a burst of batches that have no times ahead of it, to keep their keys apart.
    private TimeRange _skipped;

    public readonly long UsualInterval => _interval.Value;

    public bool Accepts(long time, RuleContext context, out bool afterGap)
    {
        var interval = time - _last;
        if (interval <= 0)
        {
            afterGap = true;
            return TryUndoLeap(time, context);
        }

        afterGap = interval > ShortestGap && interval > 3 * _interval.Value;
        var present = context.Now + ClockSlack;
        if (interval > ClockSlack && time > present && _last <= present)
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

    /// <summary>If a clock comes back from the future, its leap was wrong and must not hide the present.</summary>
    private bool TryUndoLeap(long time, RuleContext context)
    {
        var wasSkipped = time > _skipped.From && time < _skipped.To;
        var isPresent = time <= context.Now + ClockSlack && context.IsFresh(time);
        if (!wasSkipped || !isPresent || _last <= context.Now)
        {
            return false;
        }

        _last = time;
        _skipped = default;
        return true;
    }
}
