using System.Text;
using System.Text.Json;
using System.Text.Json.Serialization;
using Saito.Pipeline.Vocabulary;

namespace Saito.Pipeline.Devices;

/// <summary>
/// Stores what would go to the channel <paramref name="From"/> under <paramref name="To"/>, converted from
/// <paramref name="Unit"/> if that is given.
/// </summary>
public sealed record Mapping(string From, string To, string? Unit = null);

/// <summary>The admin's own names for each device's channels.</summary>
public sealed partial class ChannelMaps(DeviceAccounts accounts)
{
    /// <summary>Says why these cannot be one device's mappings, or returns null.</summary>
    public static string? ProblemOf(Mapping?[] mappings)
    {
        var hasRepeats = mappings.DistinctBy(mapping => mapping?.From).Count() < mappings.Length;
        if (hasRepeats || mappings.Length > Limits.ChannelsPerDevice)
        {
            return $"A device can have one mapping for each channel, and {Limits.ChannelsPerDevice} in all.";
        }

        return mappings.Select(ProblemOfOne).FirstOrDefault(problem => problem is not null);
    }

    public static Mapping[] Of(Device device) =>
        JsonSerializer.Deserialize(device.MappingText ?? "[]", StoredJson.Default.MappingArray)!;

    /// <summary>Replaces a device's mappings, for the readings from now on. It blocks.</summary>
    public void Set(Device device, Mapping[] mappings) =>
        accounts.SetMappings(
            device,
            mappings.Length == 0 ? null : JsonSerializer.Serialize(mappings, StoredJson.Default.MappingArray)
        );

    /// <summary>Puts stored mappings into effect.</summary>
    internal static void Apply(Device device, string? text)
    {
        device.MappingText = text;
        device.Mappings = text is null
            ? null
            : Of(device)
                .ToDictionary(
                    mapping => mapping.From,
                    mapping => (Encoding.UTF8.GetBytes(mapping.To), UnitOf(mapping))
                );
    }

    private static Unit UnitOf(Mapping mapping) => Unit.Of(Encoding.UTF8.GetBytes(mapping.Unit ?? ""));

    private static string? ProblemOfOne(Mapping? mapping) =>
        Name.ProblemOfChannel(mapping?.From) ?? Name.ProblemOfChannel(mapping!.To) ?? ProblemOfUnit(mapping);

    private static string? ProblemOfUnit(Mapping mapping)
    {
        var quantity = UnitOf(mapping).Quantity;
        var target = Meaning.Of(Encoding.UTF8.GetBytes(mapping.To));
        var fitsTarget = target is null || target.Quantity == quantity;
        if (quantity == Quantity.Unstated || (quantity != Quantity.Other && fitsTarget))
        {
            return null;
        }

        return $"Saito cannot convert \"{mapping.Unit}\" for {mapping.To}. Give a unit such as F, m/s2 or mm, or none.";
    }

    [JsonSourceGenerationOptions(JsonSerializerDefaults.Web)]
    [JsonSerializable(typeof(Mapping[]))]
    private sealed partial class StoredJson : JsonSerializerContext;
}
