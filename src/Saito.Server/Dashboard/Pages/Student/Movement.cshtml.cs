using Microsoft.AspNetCore.Mvc;
using Saito.Classroom.Alerts.Learning;
using Saito.Classroom.Alerts.Monitoring;
using Saito.Classroom.Alerts.Rules.Movement;

namespace Saito.Server.Dashboard.Pages.Student;

internal sealed class MovementModel(MovementLearning learning) : StudentPage
{
    public UsualMovement Usual { get; private set; } = UsualMovement.None;

    public bool HasOwnLength => Wearers.LimitsOf(Student).RhythmicMovementSeconds is not null;

    public Task<IActionResult> OnPostForgetAsync() =>
        ChangeAsync(() => learning.Forget(Student.Id), "Reset the usual movement", [Student.Id]);

    protected override async Task LoadAsync()
    {
        Audit.Look(Viewer, "Viewed the usual movement", Student.Id);
        Usual = await QueryAsync(() => MovementLearning.UsualOf(School.Store, Student.Id));
    }
}
