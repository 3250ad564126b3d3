using Saito.Classroom.Alerts.Rules.Movement;
using Saito.Storage.School;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>What the rules need to know of whoever uses a device.</summary>
/// <param name="Age">In years. Unknown counts as 12.</param>
/// <param name="LessonSince">When the running lesson began, in <c>UnixTime</c>, or null outside lessons.</param>
/// <param name="Place">Whether the device is the student's seat or mat.</param>
public sealed record Wearer(
    int? Age = null,
    AlertLimits? Limits = null,
    long? LessonSince = null,
    PhaseKind Phase = PhaseKind.Other,
    Place Place = Place.None
)
{
    /// <summary>For a device that nobody has assigned.</summary>
    public static Wearer Unassigned { get; } = new();

    /// <summary>The vital signs whose absence is an alert even if they never start.</summary>
    public VitalSigns Expected { get; init; }

    /// <summary>Names that the device sends and no rule knows, if it may be a band and gives no heart rate.</summary>
    public string? UnknownNames { get; init; }

    /// <summary>The same for all of one student's devices. Without it, each device goes by itself.</summary>
    public StudentMovement? Movement { get; init; }

    internal bool IsMeditating => Phase is PhaseKind.Sitting or PhaseKind.Standing;

    internal bool ShouldStayHere =>
        (Phase, Place) is (PhaseKind.Sitting, Place.Seat) or (PhaseKind.Standing, Place.Mat);
}
