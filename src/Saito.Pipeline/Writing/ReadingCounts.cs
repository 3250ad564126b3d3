namespace Saito.Pipeline.Writing;

/// <summary>
/// Counts since start-up, including readings recovered from the journal. <see cref="Received"/> is the sum of the rest.
/// </summary>
public sealed record ReadingCounts(long Received, long Stored, long Duplicates, long Rejected, long Waiting);
