using Saito.Storage;

namespace Saito.Classroom;

/// <summary>How often readings arrive, by their time of receipt. Messages close together are one delivery.</summary>
internal struct Deliveries
{
    private const long ShortestInterval = UnixTime.Second / 2;
    private const long EarliestStale = 10 * UnixTime.Second;
    private const long LatestStale = 30 * UnixTime.Minute;

    private TypicalInterval _interval;
    private long _latest;

    /// <summary>0 until there have been two deliveries.</summary>
    public readonly long UsualInterval => _interval.Value;

    /// <summary>How long a silence makes a value old, both on a tile and for the rules.</summary>
    public readonly long StaleAfter => Math.Clamp(3 * UsualInterval, EarliestStale, LatestStale);

    public void Add(long receivedAt)
    {
        if (receivedAt - _latest < ShortestInterval)
        {
            return;
        }

        if (_latest != 0)
        {
            _interval.Add(receivedAt - _latest);
        }

        _latest = receivedAt;
    }
}
