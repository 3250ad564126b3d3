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
