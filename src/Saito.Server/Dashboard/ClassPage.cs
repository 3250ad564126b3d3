using Microsoft.AspNetCore.Authorization;
using Saito.Server.Access;
using Saito.Storage.School;

namespace Saito.Server.Dashboard;

/// <summary>A page about one class, for its teachers.</summary>
[Authorize(Policies.Staff)]
internal abstract class ClassPage : SaitoPage
{
    public SchoolClass Class { get; private set; } = null!;

    public IEnumerable<Person> Students => State.StudentsOf(Class.Id);

    protected override bool Find() => (Class = Viewer.Class(State, RouteId())!) is not null;
}
