using Saito.Storage;
using Saito.Storage.Database;

namespace Saito.Diagnostics.Studies;

public enum Operation
{
    Insert,
    Select,
    Archive,
}

public enum Way
{
    /// <summary>A statement and a commit for each row, as in the original study.</summary>
    RowAtATime,

    /// <summary>The server's own code: sorted batches, reads by range, and an archive job.</summary>
    Saito,
}

/// <summary>What to measure in each place.</summary>
/// <param name="Rows">For each timing.</param>
/// <param name="Threads">The counts to try.</param>
/// <param name="Budget">When row-at-a-time work stops, and for how long a short timing is repeated. Zero means all rows, once.</param>
public sealed record StudyPlan(int Rows, IReadOnlyList<int> Threads, TimeSpan Budget);

/// <summary>Where to measure. Scratch folders are made inside the store's data folder and <paramref name="ArchiveFolder"/>.</summary>
public sealed record StudyPlace(StoreOptions Store, string ArchiveFolder);

/// <summary>One timing, whose rows were counted afterwards. It has fewer rows than the plan if it stopped at the budget.</summary>
public sealed record Timing(Operation Operation, StudyKey Key, Way Way, int Threads, long Rows, double Seconds)
{
    public double RowsPerSecond => Rows / Seconds;
}
