using Saito.Storage;

namespace Saito.Pipeline.Clocks;

/// <summary>
/// Follows one run of messages whose times are not the present, to tell a wrong clock from a backlog. The lag of a
/// message is its time of receipt less its own time. A wrong clock's lag stays the same, and a backlog's shrinks.
/// </summary>
/// <param name="divisor">See <see cref="ClockCorrection"/>.</param>
internal sealed class StreamPace(long divisor)
{
    /// <summary>Lags that differ by no more than this may be those of one stream.</summary>
    public const long Jitter = 3 * UnixTime.Second;

    /// <summary>The oldest that a reading can be when a live device sends it with its batch.</summary>
    public const long LongestBatch = 35 * UnixTime.Second;

    // Messages that arrive within this time are one delivery. Only its least lag counts, as the others waited.
    private const long DeliveryLength = UnixTime.Second * 3 / 4;

    // Two messages are enough if they are this far apart.
    private const long SlowSenderPeriod = 9 * UnixTime.Second;

    private const long ShortestDelay = UnixTime.Second / 4;
    private const double MostDrift = 0.04;

    // A backlog catches up. A lag that keeps growing a little comes from a clock that runs slow.
    private const double MostLoss = 0.16;
    private const long EvidenceOfLoss = 8 * UnixTime.Second;

    // From here on jitter is given the benefit of the doubt, as a child in danger cannot wait for a clearer trend.
    private const long LongestWait = 12 * UnixTime.Second;

    private LagTrend _earlierDeliveries;
    private long _deliveryAt;
    private long _deliveryLag;
    private long _leastLag;
    private long _lateSince;
    private long _messages;
    private long _gained;

    public long Divisor => divisor;

    /// <summary>The lag of the first delivery.</summary>
    public long Lag { get; private set; }

    public long LeastLag => Math.Min(_leastLag, _deliveryLag);

    public long StartedAt { get; private set; }

    /// <summary>When its latest message arrived, or 0 if it has had none.</summary>
    public long HeardAt { get; private set; }

    public SentTimes Latest { get; private set; }

    /// <summary>Whether it is catching up so fast that it can only be a backlog.</summary>
    public bool IsDraining => _gained > UnixTime.Minute && _earlierDeliveries.Count == 0;

    public bool IsNear(in SentTimes sent, long receivedAt) =>
        HeardAt != 0 && Math.Abs(LagOf(sent, receivedAt) - Lag) <= Jitter;

    public void Reset() => HeardAt = 0;

    public void Add(in SentTimes sent, long receivedAt)
    {
        var lag = LagOf(sent, receivedAt);
        var gap = ((sent.Oldest - Latest.Newest) / divisor) - Latest.Length;
        var isNewDelivery = receivedAt - _deliveryAt >= DeliveryLength;
        var isNewRun = HeardAt == 0 || receivedAt < HeardAt || (gap > LongestBatch && !IsNear(sent, receivedAt));
        if (isNewRun || (isNewDelivery && FirstMessageWasDelayed(lag, receivedAt)))
        {
            _gained = 0;
            Restart(lag, receivedAt);
        }
        else if (!isNewDelivery && _earlierDeliveries.Count == 0)
        {
            _gained += Math.Max(0, Lag - lag);
            Lag = Math.Min(Lag, lag);
            _deliveryLag = Lag;
        }
        else if (lag < Lag - Jitter || StaysLate(lag, receivedAt))
        {
            Restart(lag, receivedAt);
        }
        else if (isNewDelivery)
        {
            StartDelivery(lag, receivedAt);
        }
        else
        {
            _deliveryLag = Math.Min(_deliveryLag, lag);
        }

        _messages++;
        Latest = sent;
        HeardAt = receivedAt;
    }

    /// <summary>Whether it has kept pace with the server's clock for at least <paramref name="duration"/>.</summary>
    public bool IsLive(long duration)
    {
        var elapsed = HeardAt - StartedAt;
        if (elapsed < duration)
        {
            return false;
        }

        var gain = AllowedDrift(elapsed);
        var loss = elapsed >= EvidenceOfLoss ? MostLoss : gain;
        var allowJitter = elapsed >= LongestWait;

        // Halfway through a batch, even a backlog can look steady. So the complete deliveries are checked first.
        var isSlowSender = _messages == 2 && elapsed >= SlowSenderPeriod;
        if (!isSlowSender && (_earlierDeliveries.Count < 2 || !_earlierDeliveries.IsSteady(gain, loss, allowJitter)))
        {
            return false;
        }

        var all = _earlierDeliveries;
        all.Add(_deliveryAt - StartedAt, _deliveryLag - Lag);
        return all.IsSteady(gain, loss, allowJitter);
    }

    // The more messages a second, the less drift is allowed. A dense backlog can drain at about real time by chance,
    // and a dense live stream is very steady.
    private double AllowedDrift(long elapsed)
    {
        var secondsPerMessage = (double)elapsed / UnixTime.Second / _messages;
        return Math.Clamp(secondsPerMessage / 5, 0.003, MostDrift);
    }

    private long LagOf(in SentTimes sent, long receivedAt) =>
        receivedAt - (divisor == 1 ? sent.Newest : sent.Newest / divisor) - sent.Length;

    // A device's first message often waits for its connection. Counted in, it would look like a backlog's gain.
    private bool FirstMessageWasDelayed(long lag, long receivedAt)
    {
        var gain = Lag - lag;
        var allowedGain = Math.Max(ShortestDelay, MostDrift * (receivedAt - StartedAt));
        return _messages == 1 && gain > allowedGain && gain <= Jitter;
    }

    // The first messages of a batch are late, but the batch soon catches up.
    private bool StaysLate(long lag, long receivedAt)
    {
        if (lag <= Lag + Jitter)
        {
            _lateSince = 0;
            return false;
        }

        if (_lateSince == 0)
        {
            _lateSince = receivedAt;
        }

        return lag > Lag + LongestBatch || receivedAt - _lateSince > Jitter;
    }

    private void StartDelivery(long lag, long receivedAt)
    {
        if (_deliveryLag <= Lag + Jitter)
        {
            _earlierDeliveries.Add(_deliveryAt - StartedAt, _deliveryLag - Lag);
            _leastLag = LeastLag;
        }

        _deliveryAt = receivedAt;
        _deliveryLag = lag;
    }

    private void Restart(long lag, long receivedAt)
    {
        Lag = lag;
        StartedAt = receivedAt;
        _earlierDeliveries = default;
        _deliveryAt = receivedAt;
        _deliveryLag = lag;
        _leastLag = lag;
        _lateSince = 0;
        _messages = 0;
    }
}
