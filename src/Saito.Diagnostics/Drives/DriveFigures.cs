namespace Saito.Diagnostics.Drives;

/// <summary>What was measured on one drive.</summary>
/// <param name="IsUncached">Whether the requests went past the page cache.</param>
/// <param name="Sync">A 4 KiB write and its sync, which is what an acknowledgement waits for.</param>
/// <param name="Patterns">The other loads.</param>
public sealed record DriveFigures(bool IsUncached, Latency Sync, List<PatternFigures> Patterns);
