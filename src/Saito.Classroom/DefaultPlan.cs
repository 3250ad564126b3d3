using Saito.Storage.School;

namespace Saito.Classroom;

/// <summary>The lesson plan of a class that has not made its own.</summary>
internal static class DefaultPlan
{
    public static IReadOnlyList<Phase> Steps { get; } =
    [
        Step("Bow", PhaseKind.Other, minutes: 1),
        Step("Sitting meditation", PhaseKind.Sitting, minutes: 5),
        Step("Standing meditation", PhaseKind.Standing, minutes: 5),
        Step("Warm-up", PhaseKind.Movement, minutes: 10),
        Step("18 Movements, first time", PhaseKind.Movement, minutes: 20),
        Step("18 Movements, second time", PhaseKind.Movement, minutes: 20),
    ];

    private static Phase Step(string name, PhaseKind kind, int minutes) =>
        new()
        {
            Name = name,
            Kind = kind,
            Minutes = minutes,
        };
}
