namespace Saito.Server.Mqtt;

/// <summary>The message that a client asks to have published if it drops off without DISCONNECT.</summary>
internal sealed record Will(string Topic, byte[] Payload, TimeSpan Delay);
