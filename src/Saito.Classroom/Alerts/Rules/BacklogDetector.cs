using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>
/// Says whether a sensor is sending a backlog: readings that are later than is usual for it, and that gain on the
/// present. A sensor that always sends in batches, or always a little late, is live.
/// </summary>
internal struct BacklogDetector
{
    /// <summary>A reading that is no older than this on receipt is from the present.</summary>
    private const long OnTime = 3 * UnixTime.Second;

    private const long SmallestGain = UnixTime.Second / 4;
    private const long LongestPause = 10 * UnixTime.Second;

    private Deliveries _deliveries;
    private long _usualLag;
    private long _smallestLag;
    private long _gainedAt;

    public bool IsCatchingUp { get; private set; }

    public void Add(long time, long receivedAt)
    {
        _deliveries.Add(receivedAt);
        var lag = receivedAt - time;
        if (lag <= OnTime)
        {
            IsCatchingUp = false;
            _usualLag = 0;
            return;
        }

        var hasGained = IsCatchingUp && lag <= _smallestLag - SmallestGain;
        if (hasGained || (!IsCatchingUp && IsUnusual(lag)))
        {
            IsCatchingUp = true;
            _smallestLag = lag;
            _gainedAt = receivedAt;
        }
    }

    /// <summary>A sensor that has stopped gaining has sent the newest readings that it has.</summary>
    public void Tick(long now)
    {
        var pause = Math.Clamp(DeliverySpan(), OnTime, LongestPause);
        if (IsCatchingUp && now - _gainedAt >= pause)
        {
            IsCatchingUp = false;
            _usualLag = _smallestLag;
        }
    }

    /// <summary>The sensor has fallen behind, or was only pausing on its way to the present.</summary>
    private readonly bool IsUnusual(long lag) => lag > _usualLag + DeliverySpan() + OnTime || lag < _usualLag - OnTime;

    /// <summary>How much time one delivery usually covers, with room for an uneven pace.</summary>
    private readonly long DeliverySpan() => _deliveries.UsualInterval * 3 / 2;
}
