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
        var filled = Array.FindAll(mappings, mapping => (mapping.From ?? mapping.To) is not null);
        if (ChannelMaps.ProblemOf(filled) is { } problem)
        {
            throw new SchoolException(problem);
        }
        return ChangeAsync(() => maps.Set(Device, filled), $"Changed the channel mappings of {Device.Name}");
    }

    protected override bool Find()
    {
        Device = directory.Find($"{RouteData.Values["name"]}")!;
        return Device is not null;
    }
}
