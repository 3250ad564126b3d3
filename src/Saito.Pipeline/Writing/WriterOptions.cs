namespace Saito.Pipeline.Writing;

public sealed record WriterOptions
{
    /// <summary>The most transactions in flight at once.</summary>
    public int Lanes { get; init; } = 1;

    /// <summary>A batch this large is written at once: an urgent flush.</summary>
    public int BatchRows { get; init; } = 500_000;

    /// <summary>
    /// A smaller batch is written once it is this old: a normal flush. Each flush rewrites the last page of
    /// every series, so a shorter delay wears the drive for no gain.
    /// </summary>
    public TimeSpan BatchDelay { get; init; } = TimeSpan.FromSeconds(1);

    /// <summary>A batch is written early when nothing more has come for this long.</summary>
    public TimeSpan QuietDelay { get; init; } = TimeSpan.FromMilliseconds(40);

    /// <summary>Each series in a batch costs a page, so a batch of very many is allowed more rows to spread that over.</summary>
    internal int RowsFor(int series) => Math.Clamp(32 * series, BatchRows, 4 * BatchRows);
}
