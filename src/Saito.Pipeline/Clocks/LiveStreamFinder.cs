using Saito.Storage;

namespace Saito.Pipeline.Clocks;

/// <summary>
/// Looks for a live stream among a device's messages whose times are not the present. It follows a few runs of
/// messages at once, because a device may send its backlog in between its live readings.
/// </summary>
internal sealed class LiveStreamFinder
{
    // Messages that would be closer than this as uptime are a fast backlog. No device sends that often.
    private const long ShortestUptimeStep = UnixTime.Second / 100;
    private const long RecentlyHeard = 20 * UnixTime.Second;

    private readonly StreamPace[] _runs = [new(1), new(1), new(1)];

    // A large count since power-on passes for a date, past or future. That clock seems to run a thousand or a million
    // times too fast.
    private readonly StreamPace[] _uptimeRuns = [new(1_000), new(1_000_000)];
    private long _previousTime;

    /// <summary>Whether the latest message is plainly part of a backlog.</summary>
    public bool IsBacklog { get; private set; }

    public void Reset()
    {
        foreach (var run in _runs)
        {
            run.Reset();
        }

        foreach (var run in _uptimeRuns)
        {
            run.Reset();
        }
    }

    /// <summary>
    /// Takes a message, and returns its run if that has now been live for <paramref name="duration"/>.
    /// </summary>
    public StreamPace? Add(in SentTimes sent, long receivedAt, long duration)
    {
        var run = RunOf(sent, receivedAt);
        run.Add(sent, receivedAt);
        IsBacklog = run.IsDraining;
        var step = Math.Abs(sent.Newest - _previousTime);
        _previousTime = sent.Newest;
        if (run.IsLive(duration) && !HasNewerRival(run, receivedAt))
        {
            return run;
        }

        if (Math.Abs(receivedAt - sent.Newest) < UnixTime.Day)
        {
            return null;
        }

        foreach (var uptime in _uptimeRuns)
        {
            if (step >= ShortestUptimeStep * uptime.Divisor)
            {
                uptime.Add(sent, receivedAt);
                IsBacklog &= uptime.IsDraining;
                if (uptime.IsLive(duration))
                {
                    return uptime;
                }
            }
        }

        return null;
    }

    /// <summary>The run with the same lag, or else the one that the message follows most closely.</summary>
    private StreamPace RunOf(in SentTimes sent, long receivedAt)
    {
        StreamPace? followed = null;
        foreach (var run in _runs)
        {
            if (run.IsNear(sent, receivedAt))
            {
                return run;
            }

            var isBefore = run.HeardAt != 0 && run.Latest.Newest <= sent.Newest;
            if (isBefore && (followed is null || run.Latest.Newest > followed.Latest.Newest))
            {
                followed = run;
            }
        }

        return followed ?? FreeRun(receivedAt);
    }

    /// <summary>Gives up a run that has gone quiet, or else the one with the oldest times.</summary>
    private StreamPace FreeRun(long receivedAt)
    {
        var free = _runs[0];
        foreach (var run in _runs)
        {
            if (receivedAt - run.HeardAt > RecentlyHeard)
            {
                free = run;
                break;
            }

            if (run.Latest.Newest < free.Latest.Newest)
            {
                free = run;
            }
        }

        free.Reset();
        return free;
    }

    // Some devices send one old reading with each new one. Both runs keep pace, and only the newer is live.
    private bool HasNewerRival(StreamPace run, long receivedAt)
    {
        var since = Math.Max(run.StartedAt, receivedAt - RecentlyHeard);
        foreach (var other in _runs)
        {
            if (other.HeardAt > since && other.Lag < run.Lag - StreamPace.Jitter)
            {
                return true;
            }
        }

        return false;
    }
}
