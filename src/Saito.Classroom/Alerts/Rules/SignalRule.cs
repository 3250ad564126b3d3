using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>Silence during a lesson. It goes by the time of receipt, so a sensor that sends in batches is given longer.</summary>
internal sealed class SignalRule(RuleContext context, string what)
{
    private const long LeastPatience = 10 * UnixTime.Second;
    private const long MostPatience = 30 * UnixTime.Minute;

    // Messages this close together are one delivery.
    private const long Burst = UnixTime.Second / 2;

    private readonly Episode _episode = context.NewEpisode(AlertKind.SignalLost);
    private Cadence _cadence;
    private long _delivery;
    private string _channel = "";

    public long LastHeard { get; private set; }

    /// <summary>When the latest silence ended.</summary>
    public long Resumed { get; private set; }

    private long Patience =>
        _cadence.Period == 0 ? UnixTime.Minute : Math.Clamp(3 * _cadence.Period, LeastPatience, MostPatience);

    public void Hear(string channel)
    {
        var now = context.Now;
        if (now <= LastHeard)
        {
            return;
        }

        Resumed = now - LastHeard >= Patience ? now : Resumed;
        if (now - _delivery >= Burst)
        {
            if (_delivery != 0)
            {
                _cadence.Add(now - _delivery);
            }

            _delivery = now;
        }

        (LastHeard, _channel) = (now, channel);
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

        var (since, patience) = (Math.Max(LastHeard, Math.Max(from, lesson)), Patience);
        if (to - since >= patience && !_episode.IsOpen)
        {
            var seconds = patience / UnixTime.Second;
            _episode.Raise(
                Severity.Technical,
                _channel,
                since,
                since + patience,
                seconds,
                seconds,
                $"No current {what} has arrived for {seconds} s."
            );
        }
    }
}
