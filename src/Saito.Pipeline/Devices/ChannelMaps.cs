using System.Text;
using System.Text.Json;
using System.Text.Json.Serialization;
using Saito.Pipeline.Vocabulary;

namespace Saito.Pipeline.Devices;

/// <summary>Stores what would go to the channel <paramref name="From"/> under <paramref name="To"/>, converted from <paramref name="Unit"/> if that is given.</summary>
public sealed record Mapping(string From, string To, string? Unit = null);

/// <summary>The admin's own names for each device's channels. They are kept in the data folder, so that they hold while the database is away.</summary>
public sealed partial class ChannelMaps
{
    private readonly DeviceDirectory _directory;
    private readonly string _path;
    private readonly Lock _changing = new();
    private volatile Dictionary<string, Mapping[]> _ofDevice;

    public ChannelMaps(DeviceDirectory directory, string dataFolder)
    {
        (_directory, _path) = (directory, Path.Combine(dataFolder, "mappings.v1.json"));
        _ofDevice = File.Exists(_path) ? JsonSerializer.Deserialize(File.ReadAllBytes(_path), FileJson.Default.DictionaryStringMappingArray)! : [];
        foreach (var (name, mappings) in _ofDevice)
        {
            Apply(name, mappings);
        }
    }

    /// <summary>Says why these cannot be one device's mappings, or returns null.</summary>
    public static string? ProblemOf(Mapping?[] mappings) => mappings.Length > Limits.ChannelsPerDevice || mappings.DistinctBy(mapping => mapping?.From).Count() < mappings.Length
        ? $"A device can have one mapping for each channel, and {Limits.ChannelsPerDevice} in all."
        : mappings.Select(mapping => Name.ProblemOfChannel(mapping?.From) ?? Name.ProblemOfChannel(mapping!.To) ?? ProblemOfUnit(mapping)).FirstOrDefault(problem => problem is not null);

    public Mapping[] Of(Device device) => _ofDevice.GetValueOrDefault(device.Name, []);

    /// <summary>Replaces a device's mappings, for the readings from now on. It blocks until they are on disk.</summary>
    public void Set(Device device, Mapping[] mappings)
    {
        lock (_changing)
        {
            var changed = new Dictionary<string, Mapping[]>(_ofDevice) { [device.Name] = mappings };
            Disk.Replace(_path, JsonSerializer.SerializeToUtf8Bytes(changed, FileJson.Default.DictionaryStringMappingArray));
            _ofDevice = changed;
            Apply(device.Name, mappings);
        }
    }

    private static Unit UnitOf(Mapping mapping) => Unit.Of(Encoding.UTF8.GetBytes(mapping.Unit ?? ""));

    private static string? ProblemOfUnit(Mapping mapping) => UnitOf(mapping).Quantity is var quantity and not Quantity.Unstated
        && (quantity == Quantity.Other || (Meaning.Of(Encoding.UTF8.GetBytes(mapping.To)) is { } meaning && meaning.Quantity != quantity))
            ? $"Saito cannot convert \"{mapping.Unit}\" for {mapping.To}. Give a unit such as F, m/s2 or mm, or none."
            : null;

    private void Apply(string device, Mapping[] mappings) => _directory.Get(device).Mappings =
        mappings.Length == 0 ? null : mappings.ToDictionary(mapping => mapping.From, mapping => (Encoding.UTF8.GetBytes(mapping.To), UnitOf(mapping)));

    [JsonSourceGenerationOptions(JsonSerializerDefaults.Web)]
    [JsonSerializable(typeof(Dictionary<string, Mapping[]>))]
    private sealed partial class FileJson : JsonSerializerContext;
}
