using Saito.Storage;

namespace Saito.Pipeline.Devices;

/// <summary>Stamps one series' readings with their time of receipt, moved just enough that no two share a key.</summary>
internal sealed class ReceiptClock
{
    /// <summary>A device's clock may lead the server's by this much and still be believed.</summary>
    public const long MaxLead = 10 * UnixTime.Minute;

    private const int RememberedStamps = 2048;
    private const int Tries = 64;

    // Every stamp given out is at most _newest, and is either at most _floor or in _recent.
    private long _newest;
    private long _floor;
    private HashSet<long>? _recent;
    private long _receivedAt;

    /// <summary>A time later than every earlier stamp, even if the server's clock stepped back a little.</summary>
    public long Stamp(long receivedAt)
    {
        lock (this)
        {
            Follow(receivedAt);
            _recent = null;
            return _floor = _newest = Next(receivedAt);
        }
    }

    /// <summary>What to add to strictly rising times for the last of them to be <paramref name="end"/>, or as little after it as is free.</summary>
    public long Shift(ReadOnlySpan<long> times, long end, long receivedAt)
    {
        lock (this)
        {
            Follow(receivedAt);
            var natural = Next(end) - times[^1];
            if (times[0] + natural > _newest)
            {
                (_floor, _recent) = (_newest, null);
            }

            _recent ??= [];
            var shift = Math.Max(natural, _floor + 1 - times[0]);
            for (var tries = 0; Collides(times, shift); tries++)
            {
                shift = tries < Tries ? shift + 1 : _newest + 1 - times[0];
            }

            // A message too long to fit after the others keeps its true place, where a clash is all but impossible.
            if (times[^1] + shift > end + MaxLead)
            {
                shift = natural;
            }

            _newest = times[^1] + shift;
            Remember(times, shift);
            return shift;
        }
    }

    // Stamps that waited for a clock that was set back would stand still until it caught up, and no rule could time an episode.
    private void Follow(long receivedAt)
    {
        if (receivedAt < _receivedAt - Limits.ClockStepBack)
        {
            (_newest, _floor, _recent) = (0, 0, null);
        }

        _receivedAt = receivedAt;
    }

    // Whole milliseconds are left to the readings that the device stamps itself.
    private long Next(long time) => Math.Max(time, _newest + 1) is var next && next % 1000 == 0 ? next + 1 : next;

    private bool Collides(ReadOnlySpan<long> times, long shift)
    {
        foreach (var time in times)
        {
            if (_recent!.Contains(time + shift))
            {
                return true;
            }
        }

        return false;
    }

    private void Remember(ReadOnlySpan<long> times, long shift)
    {
        if (_recent!.Count + times.Length > RememberedStamps)
        {
            (_floor, _recent) = (_newest, null);
            return;
        }

        foreach (var time in times)
        {
            _recent.Add(time + shift);
        }
    }
}
