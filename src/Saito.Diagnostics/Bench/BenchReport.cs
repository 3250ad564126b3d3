using Saito.Diagnostics.Drives;
using Saito.Diagnostics.Studies;

namespace Saito.Diagnostics.Bench;

/// <summary>All that a run of <c>saito bench</c> found. This is the JSON file.</summary>
/// <param name="Started">When the run began.</param>
/// <param name="Machine">Its system and processors.</param>
/// <param name="Rows">How many rows a whole timing has.</param>
/// <param name="Places">In the order given.</param>
public sealed record BenchReport(DateTimeOffset Started, string Machine, int Rows, List<PlaceFigures> Places)
{
    public List<PublishedTiming> Published { get; } = PublishedTiming.All;

    public Recommendation Recommendation => Recommendation.From(Places);
}

/// <summary>The timings on one volume or SQL Server.</summary>
public sealed record PlaceFigures
{
    /// <summary>The folder, or the server's host. Never a connection string.</summary>
    public required string Name { get; init; }

    public required string Product { get; init; }

    /// <summary>Null for a SQL Server.</summary>
    public Volume? Volume { get; init; }

    /// <summary>The volume's, which is what the journal would wait for there.</summary>
    public Latency? Sync { get; init; }

    public List<Timing> Timings { get; init; } = [];

    public IEnumerable<Timing> Of(Operation operation, StudyKey key, Way way) =>
        Timings
            .Where(timing => (timing.Operation, timing.Key, timing.Way) == (operation, key, way))
            .OrderBy(timing => timing.Threads);

    /// <summary>The timings as lines of a table: one for each operation, key and way.</summary>
    public IEnumerable<IGrouping<(Operation Operation, StudyKey Key, Way Way), Timing>> Lines() =>
        Timings
            .OrderBy(timing => timing.Threads)
            .GroupBy(timing => (timing.Operation, timing.Key, timing.Way))
            .OrderBy(line => line.Key);
}
