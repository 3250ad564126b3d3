using System.Collections.Concurrent;
using System.Diagnostics.CodeAnalysis;
using System.Text;
using Saito.Storage.Catalog;

namespace Saito.Pipeline.Devices;

/// <summary>Every device and series, in memory, so that taking a reading never waits for the database.</summary>
public sealed class DeviceDirectory
{
    private readonly ConcurrentDictionary<string, Device>.AlternateLookup<ReadOnlySpan<char>> _devices =
        new ConcurrentDictionary<string, Device>(StringComparer.Ordinal).GetAlternateLookup<ReadOnlySpan<char>>();

    // Most devices have the same channels, and share one copy of each name.
    private readonly Dictionary<string, (string Text, byte[] Bytes)> _channelNames = [];
    private readonly Lock _adding = new();
    private int _deviceCount;
    private int _seriesCount;

    public IEnumerable<Device> All => _devices.Dictionary.Select(pair => pair.Value);

    public Skipped Skipped { get; } = new();

    public Device? Find(ReadOnlySpan<char> name) => _devices.TryGetValue(name, out var device) ? device : null;

    /// <summary>Says why a device of this name cannot be added, or returns null.</summary>
    public string? ProblemOfNew(ReadOnlySpan<char> name) =>
        Name.ProblemOfDevice(name)
        ?? (_deviceCount >= Limits.Devices ? $"This server already has its limit of {Limits.Devices} devices." : null);

    /// <summary>The same devices without their series, for a trial that must leave no trace.</summary>
    internal DeviceDirectory Copy()
    {
        var copy = new DeviceDirectory();
        foreach (var device in All)
        {
            var twin = copy.Get(device.Name);
            (twin.IsGateway, twin.Mappings) = (device.IsGateway, device.Mappings);
        }

        return copy;
    }

    /// <summary>Finds a device, or adds one without a token if its name and the limits allow.</summary>
    internal bool TryGet(
        ReadOnlySpan<char> name,
        [NotNullWhen(true)] out Device? device,
        [NotNullWhen(false)] out string? problem
    )
    {
        device = Find(name);
        problem = device is null ? ProblemOfNew(name) : null;
        device ??= problem is null ? Get(name) : null;
        return problem is null;
    }

    /// <summary>Finds or adds a device, without checks.</summary>
    internal Device Get(ReadOnlySpan<char> name)
    {
        lock (_adding)
        {
            if (!_devices.TryGetValue(name, out var device))
            {
                _devices[name] = device = new Device(name.ToString());
                _deviceCount++;
            }

            return device;
        }
    }

    /// <summary>Finds or adds a series that was accepted before, so without checks.</summary>
    internal Series Get(SeriesName name)
    {
        lock (_adding)
        {
            var device = Get(name.Device);
            if (!_channelNames.TryGetValue(name.Channel, out var channel))
            {
                _channelNames[name.Channel] = channel = (name.Channel, Encoding.UTF8.GetBytes(name.Channel));
            }

            return device.Channels.Dictionary.GetOrAdd(channel.Bytes, _ => new Series(_seriesCount++, device, channel));
        }
    }

    /// <summary>Finds a series, or adds it if its name and the limits allow.</summary>
    internal bool TryGet(
        Device device,
        ReadOnlySpan<byte> channel,
        [NotNullWhen(true)] out Series? series,
        [NotNullWhen(false)] out string? problem
    )
    {
        problem = null;
        if ((series = device.Latest = device.Find(channel, device.Latest)) is not null)
        {
            return true;
        }

        var name = Encoding.UTF8.GetString(channel);
        lock (_adding)
        {
            problem = (
                device.IsLink
                    ? "Neither the topic nor the payload says which device this is from. Publish it on saito/DEVICE."
                    : null
            )
                ?? Name.ProblemOfChannel(name)
                ?? (
                    device.Channels.Dictionary.Count >= Limits.ChannelsPerDevice
                        ? $"This device already has its limit of {Limits.ChannelsPerDevice} channels. Check that its channel names do not keep changing."
                    : _seriesCount >= Limits.Series
                        ? $"This server already has its limit of {Limits.Series} channels over all devices."
                    : null
                );
            series = problem is null ? Get(new SeriesName(device.Name, name)) : null;
            return problem is null;
        }
    }
}
