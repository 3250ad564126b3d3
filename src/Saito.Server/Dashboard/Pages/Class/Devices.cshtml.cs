using Microsoft.AspNetCore.Mvc;
using Saito.Classroom.Lessons;

namespace Saito.Server.Dashboard.Pages.Class;

internal sealed class DevicesModel(LessonEdits lessons) : ClassPage
{
    private const int MaxFreeShown = 200;

    /// <summary>
    /// Unassigned devices, and those of other classes that have no lesson in progress. Devices that are switched on
    /// come first.
    /// </summary>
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
        Free = [.. all.Where(IsFree).OrderBy(IsSwitchedOff).Take(MaxFreeShown)];
    }

    private static bool IsSwitchedOff(DeviceView device) =>
        device.Now - device.Device.LastSeen > Storage.UnixTime.Minute;

    private bool IsFree(DeviceView device) =>
        device.Assignment is not { } assignment
        || (assignment.ClassId != Class.Id && State.LessonOf(assignment.ClassId) is null);
}
