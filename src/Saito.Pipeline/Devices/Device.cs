using System.Collections.Concurrent;

namespace Saito.Pipeline.Devices;

/// <summary>A device and what this process has seen of it. Times are in <c>UnixTime</c>, and 0 means never.</summary>
public sealed class Device
{
    internal Device(string name)
    {
        Name = name;
        Channels = new ConcurrentDictionary<byte[], Series>(concurrencyLevel: 1, capacity: 7, Utf8Comparer.Instance).GetAlternateLookup<ReadOnlySpan<byte>>();
    }

    public string Name { get; }

    public bool IsGateway { get; internal set; }

    /// <summary>False once revoked, and for a device that only a gateway speaks for.</summary>
    public bool CanSignIn => TokenHash is not null;

    public long LastSeen { get; internal set; }

    /// <summary>When it last sent a time that could not be right.</summary>
    public long LastBadClock { get; internal set; }

    /// <summary>When it was last seen to share its MQTT client id with another sender.</summary>
    public long LastSharedClientId { get; set; }

    internal byte[]? TokenHash { get; set; }

    internal ConcurrentDictionary<byte[], Series>.AlternateLookup<ReadOnlySpan<byte>> Channels { get; }
}
