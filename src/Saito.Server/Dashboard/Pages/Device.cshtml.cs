using Microsoft.AspNetCore.Authorization;
using Microsoft.AspNetCore.Mvc;
using Saito.Classroom.Lessons;
using Saito.Pipeline.Devices;
using Saito.Server.Access;
using Saito.Storage.School;

namespace Saito.Server.Dashboard.Pages;

/// <summary>Chooses who gets a device. Tapping a device, or scanning its QR label, leads here.</summary>
[Authorize(Policies.Staff)]
internal sealed class DeviceModel(DeviceDirectory directory, AssignmentEdits assignments) : SaitoPage
{
    public DeviceView Device { get; private set; } = null!;

    /// <summary>The class that the teacher came from, or else all of theirs with those in progress first.</summary>
    public IEnumerable<SchoolClass> Classes =>
        Viewer
            .Classes(State)
            .Where(schoolClass => Request.Query["class"].Count == 0 || Request.Query["class"] == $"{schoolClass.Id}")
            .OrderBy(schoolClass => State.LessonOf(schoolClass.Id) is null);

    /// <summary>Student 0 means that the device is taken back.</summary>
    public async Task<IActionResult> OnPostAsync(long classId, long studentId)
    {
        if (Viewer.Class(State, classId) is null)
        {
            return NotFound();
        }

        var nextPage = $"/classes/{classId}/devices";
        if (studentId == 0)
        {
            var wearer = Device.Assignment?.StudentId ?? 0;
            return await ChangeAsync(
                () => assignments.TakeBack(Device.Name, classId),
                $"Took back {Device.Name}",
                [wearer],
                nextPage
            );
        }

        return await ChangeAsync(
            () => assignments.Give(Device.Name, classId, studentId),
            $"Gave out {Device.Name}",
            [studentId],
            nextPage
        );
    }

    protected override bool Find()
    {
        if (directory.Find($"{RouteData.Values["name"]}") is not { } device)
        {
            return false;
        }

        Device = DeviceView.Of(device, this);
        return true;
    }
}
