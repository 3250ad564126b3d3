using Microsoft.AspNetCore.Mvc;
using Saito.Classroom.Lessons;

namespace Saito.Server.Dashboard.Pages.Class;

internal sealed class DevicesModel(LessonEdits lessons) : ClassPage
{
    private const int MostShown = 200;

    /// <summary>Also those that another class has left out between lessons. Devices that are switched on come first.</summary>
    public List<DeviceView> Free { get; private set; } = [];

    public ILookup<long, DeviceView> Given { get; private set; } = null!;

    public List<string> HeldElsewhere { get; private set; } = [];

    public string LinkTo(DeviceView device) => $"/devices/{Uri.EscapeDataString(device.Name)}?class={Class.Id}";

    public Task<IActionResult> OnPostTakeOverAsync() =>
        ChangeAsync(() => lessons.TakeOver(Class.Id), $"Took over devices from another lesson for {Class.Name}");

    protected override async Task LoadAsync()
    {
        HeldElsewhere = State.LessonOf(Class.Id) is null ? [] : await QueryAsync(() => lessons.HeldElsewhere(Class.Id));
        var all = DeviceView.All(this).Where(device => device.IsWorn).ToList();
        Given = all.Where(device => device.Assignment?.ClassId == Class.Id)
            .ToLookup(device => device.Assignment!.StudentId);
        Free =
        [
            .. all.Where(device =>
                    device.Assignment is not { } own || (own.ClassId != Class.Id && State.LessonOf(own.ClassId) is null)
                )
                .OrderBy(device => device.Now - device.Device.LastSeen > Storage.UnixTime.Minute)
                .Take(MostShown),
        ];
    }
}
