using System.Text;
using Microsoft.AspNetCore.Mvc;
using Saito.Classroom;
using Saito.Pipeline.Devices;
using Saito.Pipeline.Ingest;

namespace Saito.Server.Dashboard.Pages.Admin;

internal sealed class MappingModel(DeviceDirectory directory, ChannelMaps maps, ThreadLocal<Intake> intakes) : SaitoPage
{
    [BindProperty]
    public string? Payload { get; set; }

    [BindProperty]
    public string? Topic { get; set; }

    public Device Device { get; private set; } = null!;

    public Mapping[] Mappings => ChannelMaps.Of(Device);

    public Preview? Preview { get; private set; }

    public void OnPostTry() =>
        Preview = intakes.Value!.Preview(
            Device,
            Topic ?? $"saito/{Device.Name}",
            Encoding.UTF8.GetBytes(Payload ?? "")
        );

    public Task<IActionResult> OnPostSaveAsync(Mapping[] mappings)
    {
        var filled = new List<Mapping>();
        foreach (var (index, mapping) in mappings.Index())
        {
            if ((mapping.From ?? mapping.To) is null)
            {
                continue;
            }

            // Each check adds one field to those that have passed, so a failure is that field's.
            Check([.. filled, new Mapping(mapping.From!, mapping.From!)], $"mappings[{index}].From");
            Check([mapping with { Unit = null }], $"mappings[{index}].To");
            Check([mapping], $"mappings[{index}].Unit");
            filled.Add(mapping);
        }

        return ChangeAsync(() => maps.Set(Device, [.. filled]), $"Changed the channel mappings of {Device.Name}");
    }

    protected override bool Find()
    {
        Device = directory.Find($"{RouteData.Values["name"]}")!;
        return Device is not null;
    }

    protected override Dictionary<string, string> StoredValues(SchoolState state) =>
        Mappings.ToDictionary(mapping => $"Channel {mapping.From}", mapping => $"{mapping.To} {mapping.Unit}".Trim());

    private static void Check(Mapping[] mappings, string field)
    {
        if (ChannelMaps.ProblemOf(mappings) is { } problem)
        {
            throw new SchoolException(problem) { Field = field };
        }
    }
}
