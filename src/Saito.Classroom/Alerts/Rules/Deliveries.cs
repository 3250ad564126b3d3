using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>How often readings arrive, by their time of receipt. Messages close together are one delivery.</summary>
internal struct Deliveries
{
    private const long ShortestInterval = UnixTime.Second / 2;

    private TypicalInterval _interval;
    private long _latest;

    /// <summary>0 until there have been two deliveries.</summary>
    public readonly long UsualInterval => _interval.Value;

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
