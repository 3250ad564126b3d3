using System.Text.Json.Serialization;

namespace Saito.Diagnostics.Studies;

/// <summary>
/// One timing, whose rows were counted afterwards. It has fewer rows than the plan if it stopped at the budget.
/// </summary>
public sealed record Timing(
    Operation Operation,
    StudyKey Key,
    [property: JsonPropertyName("way")] Approach Approach,
    int Threads,
    long Rows,
    double Seconds
)
{
    public double RowsPerSecond => Rows / Seconds;
}
