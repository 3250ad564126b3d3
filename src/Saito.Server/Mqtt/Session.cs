using Saito.Pipeline.Devices;

namespace Saito.Server.Mqtt;

/// <summary>
/// What MQTT keeps of a client between connections. The connection that has the session owns these members.
/// </summary>
internal sealed class Session(Device device, string clientId)
{
    public Device Device => device;

    public string ClientId => clientId;

    /// <summary>
    /// QoS 2 packets that are stored and not yet released. One that comes again is only acknowledged again.
    /// </summary>
    public HashSet<ushort> Unreleased { get; } = [];

    public Will? Will { get; set; }

    public TimeSpan Expiry { get; set; }

    // Guarded by the lock of Sessions.
    internal MqttConnection? Connection { get; set; }

    internal long DisconnectedAt { get; set; }

    internal long TakenOverAt { get; set; }
}
