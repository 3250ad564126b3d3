using Microsoft.AspNetCore.Authorization;
using Microsoft.AspNetCore.Mvc;
using Saito.Classroom.Lessons;
using Saito.Pipeline.Devices;
using Saito.Server.Access;
using Saito.Storage.School;

namespace Saito.Server.Dashboard.Pages;

/// <summary>The second of the two taps, and where a device's QR label leads.</summary>
[Authorize(Policies.Staff)]
internal sealed class DeviceModel(DeviceDirectory directory, AssignmentEdits assignments) : SaitoPage
{
    public DeviceView Device { get; private set; } = null!;

    /// <summary>The class that the teacher came from, or else all of theirs with those in progress first.</summary>
    public IEnumerable<SchoolClass> Classes =>
        Viewer
            .Classes(State)
            .Where(one => Request.Query["class"].Count == 0 || Request.Query["class"] == $"{one.Id}")
            .OrderBy(one => State.LessonOf(one.Id) is null);

    public async Task<IActionResult> OnPostAsync(long classId, long studentId) =>
        Viewer.Class(State, classId) is null ? NotFound()
        : studentId == 0
            ? await ChangeAsync(
                () => assignments.TakeBack(Device.Name, classId),
                $"Took back {Device.Name}",
                [Device.Assignment?.StudentId ?? 0],
                $"/classes/{classId}/devices"
            )
        : await ChangeAsync(
            () => assignments.Give(Device.Name, classId, studentId),
            $"Gave out {Device.Name}",
            [studentId],
            $"/classes/{classId}/devices"
        );

    protected override bool Find() =>
        directory.Find($"{RouteData.Values["name"]}") is { } device
        && (Device = DeviceView.Of(device, this)) is not null;
}
