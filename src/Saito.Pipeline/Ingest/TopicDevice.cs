using System.Diagnostics.CodeAnalysis;
using Saito.Pipeline.Devices;
using Saito.Pipeline.Payloads;

namespace Saito.Pipeline.Ingest;

/// <summary>Finds the device that a topic is about, and checks that the sender may publish for it.</summary>
internal static class TopicDevice
{
    /// <summary>False without a problem means a stranger's Bluetooth device, of which nothing may be kept.</summary>
    public static bool TryFind(
        in ParsedTopic parsed,
        Device sender,
        DeviceDirectory directory,
        [NotNullWhen(true)] out Device? device,
        out string? problem
    )
    {
        device = null;
        problem = null;
        var name = parsed.Device;
        var namesSender = name.SequenceEqual(sender.Name) && !sender.IsLink;
        if (namesSender || parsed.Naming == Naming.Sender || (parsed.Naming == Naming.Loose && !sender.IsGateway))
        {
            device = sender;
            return true;
        }

        if (parsed.Naming == Naming.Overheard)
        {
            if (FindByAddress(name, directory) is not { } known)
            {
                return false;
            }

            name = known.Name;
        }

        if (!sender.IsGateway && !name.SequenceEqual(sender.Name))
        {
            problem =
                $"{sender.Name} may publish only on {ParsedTopic.Prefix}{sender.Name}. "
                + "To publish for others, a device must be created as a gateway.";
            return false;
        }

        if (name.Contains('/'))
        {
            name = name.ToString().Replace('/', '-');
        }

        return directory.TryGet(name, out device, out problem);
    }

    /// <summary>A Bluetooth address is written with or without colons.</summary>
    private static Device? FindByAddress(ReadOnlySpan<char> address, DeviceDirectory directory)
    {
        var digits = address.ToString().Replace(":", "", StringComparison.Ordinal).ToUpperInvariant();
        return directory.Find(digits)
            ?? directory.Find(string.Join(':', digits.Chunk(2).Select(pair => new string(pair))));
    }
}
