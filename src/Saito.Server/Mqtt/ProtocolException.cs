using MQTTnet.Protocol;

namespace Saito.Server.Mqtt;

/// <summary>A violation of the MQTT protocol, which ends the connection.</summary>
internal sealed class ProtocolException(MqttDisconnectReasonCode reason, string message) : Exception(message)
{
    public MqttDisconnectReasonCode Reason => reason;

    /// <summary>For bytes that cannot be read as a packet.</summary>
    public static ProtocolException Malformed(string message) => new(MqttDisconnectReasonCode.MalformedPacket, message);

    /// <summary>For a packet that can be read, but whose content MQTT forbids.</summary>
    public static ProtocolException Violation(string message) => new(MqttDisconnectReasonCode.ProtocolError, message);
}
