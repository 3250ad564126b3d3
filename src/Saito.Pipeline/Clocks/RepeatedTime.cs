using Saito.Storage;

namespace Saito.Pipeline.Clocks;

/// <summary>Notices that a device's messages keep coming with one and the same timestamp.</summary>
internal struct RepeatedTime
{
    // Messages this close together may each hold a part of one moment.
    private const long OneMoment = UnixTime.Second / 20;
    private const long DeliveryLength = UnixTime.Second / 2;

    private long _deliveryAt;

    public long Time { get; private set; }

    /// <summary>When the timestamp first arrived.</summary>
    public long Since { get; private set; }

    /// <summary>How often it has arrived. A burst counts once, and what is marked as resent not at all.</summary>
    public int Deliveries { get; private set; }

    public readonly bool IsRepeatedBy(in SentTimes sent, long receivedAt) =>
        sent.Newest == Time && sent.Oldest == Time && receivedAt - Since > OneMoment;

    /// <summary>Returns whether the message begins a delivery.</summary>
    public bool Add(in SentTimes sent, long receivedAt)
    {
        if (sent.Newest != Time)
        {
            Time = sent.Newest;
            Since = receivedAt;
            Deliveries = 0;
        }
        else if (sent.IsResent || receivedAt - _deliveryAt < DeliveryLength)
        {
            return false;
        }

        _deliveryAt = receivedAt;
        Deliveries++;
        return true;
    }
}
