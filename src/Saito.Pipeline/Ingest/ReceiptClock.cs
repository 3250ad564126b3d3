using Saito.Storage;

namespace Saito.Pipeline.Ingest;

/// <summary>Stamps one device's readings with their time of receipt, moved just enough that no two share a key.</summary>
internal sealed class ReceiptClock
{
    /// <summary>A device's clock may lead the server's by this much and still be believed.</summary>
    public const long MaxLead = 10 * UnixTime.Minute;

    private const int RememberedStamps = 4096;
    private const int Tries = 64;

    private readonly Lock _gate = new();

    // Every stamp given out is at most _newest, and is either at most _floor or in _recent.
    private long _newest;
    private long _floor;
    private HashSet<long>? _recent;

    /// <summary>A time later than every earlier stamp, even if the server's clock stepped back.</summary>
    public long Stamp(long receivedAt)
    {
        lock (_gate)
        {
            _newest = Next(receivedAt);
            if (_recent is null)
            {
                _floor = _newest;
            }
            else
            {
                Remember([_newest], 0);
            }

            return _newest;
        }
    }

    /// <summary>What to add to a message's times, given in rising order, for the last of them to be the time of receipt.</summary>
    public long Shift(ReadOnlySpan<long> times, long receivedAt)
    {
        lock (_gate)
        {
            _recent ??= [];
            var natural = Next(receivedAt) - times[^1];
            var shift = Math.Max(natural, _floor + 1 - times[0]);
            for (var tries = 0; Collides(times, shift); tries++)
            {
                shift = tries < Tries ? shift + 1 : _newest + 1 - times[0];
            }

            // A message too long to fit after the others keeps its true place, where a clash is all but impossible.
            if (times[^1] + shift > receivedAt + MaxLead)
            {
                shift = natural;
            }

            _newest = times[^1] + shift;
            Remember(times, shift);
            return shift;
        }
    }

    // Whole milliseconds are left to the readings that the device stamps itself.
    private long Next(long receivedAt) => Math.Max(receivedAt, _newest + 1) is var next && next % 1000 == 0 ? next + 1 : next;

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
