using Saito.Storage;

namespace Saito.Pipeline.Devices;

/// <summary>A series' last value from a hub, by which a repeat is told from a new reading.</summary>
/// <param name="Value">The value.</param>
/// <param name="Time">When it was received.</param>
/// <param name="Listener">Stands for the Bluetooth gateway that heard it. Null from a hub with a cache.</param>
internal sealed record LastRelayedValue(double Value, long Time, int? Listener)
{
    private const long SameBroadcast = 2 * UnixTime.Second;

    public bool Repeats(LastRelayedValue last)
    {
        var isFromCache = Listener is null;
        var isSameBroadcast = Listener != last.Listener && Time - last.Time < SameBroadcast;
        return Value == last.Value && (isFromCache || isSameBroadcast);
    }
}
