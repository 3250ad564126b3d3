using MQTTnet.Packets;

namespace Saito.Server.Mqtt;

/// <summary>A client's DISCONNECT. Unlike MQTTnet's, it tells an expiry of 0 from none.</summary>
internal sealed class DisconnectPacket(bool dropsWill, uint? sessionExpiry) : MqttPacket
{
    public bool DropsWill => dropsWill;

    public uint? SessionExpiry => sessionExpiry;
}
