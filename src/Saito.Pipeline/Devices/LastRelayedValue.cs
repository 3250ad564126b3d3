using Saito.Storage;

namespace Saito.Pipeline.Devices;

/// <summary>The last value of a series that came through a hub, by which a repeat is told from a new reading.</summary>
/// <param name="Value">The value.</param>
/// <param name="Time">When it was received.</param>
/// <param name="Listener">Stands for the Bluetooth gateway that heard it. Null from a hub with a cache.</param>
internal sealed record LastRelayedValue(double Value, long Time, int? Listener)
{
    private const long SameBroadcast = 2 * UnixTime.Second;

    public bool Repeats(LastRelayedValue? last) =>
        last?.Value == Value && (Listener is null || (Listener != last.Listener && Time - last.Time < SameBroadcast));
}
