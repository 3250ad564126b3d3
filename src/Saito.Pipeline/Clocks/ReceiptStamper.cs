using Saito.Storage;

namespace Saito.Pipeline.Clocks;

/// <summary>
/// Stamps one series' readings with their time of receipt, moved just enough that no two share a key.
/// </summary>
internal sealed class ReceiptStamper
{
    private const int RememberedStamps = 2048;
    private const int Tries = 64;
    private const long Millisecond = UnixTime.Second / 1000;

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
            ResetIfClockWasSetBack(receivedAt);
            _newest = FirstFreeFrom(receivedAt);
            ForgetRecent();
            return _newest;
        }
    }

    /// <summary>
    /// What to add to strictly rising times so that the last of them is <paramref name="end"/>, or as little after it
    /// as is free.
    /// </summary>
    public long Shift(ReadOnlySpan<long> times, long end, long receivedAt)
    {
        lock (this)
        {
            ResetIfClockWasSetBack(receivedAt);
            var exactShift = FirstFreeFrom(end) - times[^1];
            if (times[0] + exactShift > _newest)
            {
                ForgetRecent();
            }

            _recent ??= [];
            var shift = Math.Max(exactShift, _floor + 1 - times[0]);
            for (var tries = 0; Collides(times, shift); tries++)
            {
                shift = tries < Tries ? shift + 1 : _newest + 1 - times[0];
            }

            // A message too long to fit after the others keeps its true place, where a clash is all but impossible.
            if (times[^1] + shift > end + PossibleTimes.MaxLead)
            {
                shift = exactShift;
            }

            _newest = times[^1] + shift;
            Remember(times, shift);
            return shift;
        }
    }

    // Otherwise the stamps would stand still until the server's clock caught up, and no rule could time an episode.
    private void ResetIfClockWasSetBack(long receivedAt)
    {
        if (receivedAt < _receivedAt - Limits.ClockStepBack)
        {
            _newest = 0;
            ForgetRecent();
        }

        _receivedAt = receivedAt;
    }

    // Whole milliseconds are left to the readings that the device stamps itself.
    private long FirstFreeFrom(long time)
    {
        var free = Math.Max(time, _newest + 1);
        return free % Millisecond == 0 ? free + 1 : free;
    }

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
            ForgetRecent();
            return;
        }

        foreach (var time in times)
        {
            _recent.Add(time + shift);
        }
    }

    private void ForgetRecent()
    {
        _floor = _newest;
        _recent = null;
    }
}
