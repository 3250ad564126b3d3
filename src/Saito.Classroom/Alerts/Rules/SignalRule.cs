using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>Silence during a lesson. It goes by the time of receipt, so a sensor that sends in batches is given longer.</summary>
internal sealed class SignalRule(RuleContext context, string what)
{
    private const long ShortestTimeout = 10 * UnixTime.Second;
    private const long LongestTimeout = 30 * UnixTime.Minute;

    // Messages this close together are one delivery.
    private const long Burst = UnixTime.Second / 2;

    private readonly Episode _episode = context.NewEpisode(AlertKind.SignalLost);
    private TypicalInterval _interval;
    private long _delivery;
    private string _channel = "";

    public long LastArrival { get; private set; }

    /// <summary>When the latest silence ended.</summary>
    public long ResumedAt { get; private set; }

    private long Timeout =>
        _interval.Value == 0 ? UnixTime.Minute : Math.Clamp(3 * _interval.Value, ShortestTimeout, LongestTimeout);

    public void RecordArrival(string channel)
    {
        var now = context.Now;
        if (now <= LastArrival)
        {
            return;
        }

        ResumedAt = now - LastArrival >= Timeout ? now : ResumedAt;
        if (now - _delivery >= Burst)
        {
            if (_delivery != 0)
            {
                _interval.Add(now - _delivery);
            }

            _delivery = now;
        }

        (LastArrival, _channel) = (now, channel);
        _episode.End(now);
    }

    /// <summary>Looks for a long enough silence between two times.</summary>
    public void Check(long from, long to)
    {
        if (context.Wearer.LessonSince is not { } lesson)
        {
            _episode.End(context.Now);
            return;
        }

        var (since, timeout) = (Math.Max(LastArrival, Math.Max(from, lesson)), Timeout);
        if (to - since >= timeout && !_episode.IsOpen)
        {
            var seconds = timeout / UnixTime.Second;
            _episode.Raise(
                Severity.Technical,
                _channel,
                since,
                since + timeout,
                seconds,
                seconds,
                $"No current {what} has arrived for {seconds} s."
            );
        }
    }
}
