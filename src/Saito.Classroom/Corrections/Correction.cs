using Saito.Storage.School;

namespace Saito.Classroom.Corrections;

/// <summary>A correction that has been made, with what it takes to undo it.</summary>
public sealed record Correction
{
    public long Id { get; } = SchoolRow.NextId();

    /// <summary>Who had each device, as the teacher said. A swap has more than one. Student 0 is nobody.</summary>
    public required IReadOnlyList<Assignment> Stretches { get; init; }

    /// <summary>How many alerts the new wearers' limits raise that were not raised at the time.</summary>
    public int AlertsFound { get; init; }

    /// <summary>Devices of the same kind that the new wearer has at the same time.</summary>
    public IReadOnlyList<string> AlsoWorn { get; init; } = [];

    /// <summary>The students who lost or gained readings.</summary>
    public IEnumerable<long> Students => Removed.Concat(Added).Select(span => span.StudentId).Distinct();

    internal IReadOnlyList<Assignment> Removed { get; init; } = [];

    internal IReadOnlyList<Assignment> Added { get; init; } = [];

    /// <summary>The stretches' alerts as they were before.</summary>
    internal IReadOnlyList<AlertRow> Alerts { get; init; } = [];
}
