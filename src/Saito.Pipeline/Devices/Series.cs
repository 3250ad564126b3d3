using Saito.Storage;
using Saito.Storage.Catalog;

namespace Saito.Pipeline.Devices;

/// <summary>One channel of one device. A process has one object for each.</summary>
public sealed class Series
{
    private ReceiptClock? _clock;

    internal Series(int index, Device device, (string Text, byte[] Bytes) channel) =>
        (Index, Device, (Channel, ChannelBytes)) = (index, device, channel);

    /// <summary>Counts up from 0 in this process, so that arrays can stand in for dictionaries.</summary>
    public int Index { get; }

    public Device Device { get; }

    public string Channel { get; }

    public SeriesName Name => new(Device.Name, Channel);

    internal byte[] ChannelBytes { get; }

    /// <summary>The series of this device that came next the last time. Only a guess, which any thread may change.</summary>
    internal Series? Next { get; set; }

    internal ReceiptClock Clock => LazyInitializer.EnsureInitialized(ref _clock, () => new());

    internal LastRelayedValue? LastRelayedValue { get; set; }

    /// <summary>The database's ids, once known. Owned by the writer.</summary>
    internal SeriesKey? Key { get; set; }
}
