namespace Saito.Diagnostics.Studies;

/// <summary>What to measure in each place.</summary>
/// <param name="Rows">For each timing.</param>
/// <param name="Threads">The counts to try.</param>
/// <param name="Budget">
/// When row-at-a-time work stops, and for how long a short timing is repeated. Zero means all rows, once.
/// </param>
public sealed record StudyPlan(int Rows, IReadOnlyList<int> Threads, TimeSpan Budget);
