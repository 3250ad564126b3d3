using Saito.Classroom.Access;

namespace Saito.Server.Access;

/// <summary>Who may use a route. One that names no policy is for admins alone.</summary>
internal static class Policies
{
    /// <summary>Metrics and counts.</summary>
    public const string Monitor = nameof(Monitor);

    /// <summary>Any device's readings.</summary>
    public const string Read = nameof(Read);

    /// <summary>Reading classes and students. The route still has to ask the <see cref="Viewer"/> which ones.</summary>
    public const string Classes = nameof(Classes);

    /// <summary>Teachers and admins. The route still has to ask the <see cref="Viewer"/>.</summary>
    public const string Staff = nameof(Staff);
}
