namespace Saito.Server.Mqtt;

/// <summary>The MQTT 5 properties that Saito acts on. The others are checked and dropped.</summary>
internal record struct PacketProperties(
    uint? SessionExpiry,
    uint WillDelay,
    uint MaximumPacketSize,
    ushort TopicAlias,
    string? AuthenticationMethod
);
