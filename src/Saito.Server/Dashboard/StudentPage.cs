using Microsoft.AspNetCore.Authorization;
using Saito.Server.Access;
using Saito.Storage.School;

namespace Saito.Server.Dashboard;

/// <summary>A page about one student, for their teachers.</summary>
[Authorize(Policies.Staff)]
internal abstract class StudentPage : SaitoPage
{
    public Person Student { get; private set; } = null!;

    protected override bool Find() => (Student = Viewer.Person(State, RouteId())!) is not null;
}
