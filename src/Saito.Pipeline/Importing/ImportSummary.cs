namespace Saito.Pipeline.Importing;

public sealed record LineError(long Line, string Reason);

/// <summary>What a file held.</summary>
/// <param name="Kind">What it was read as.</param>
/// <param name="Readings">On disk now, those that were there before included.</param>
/// <param name="Missing">Values that the file marks as not measured.</param>
/// <param name="Rejected">Values that could not be used.</param>
/// <param name="From">The earliest reading.</param>
/// <param name="To">The latest reading.</param>
/// <param name="Channels">The channels that got readings.</param>
/// <param name="Errors">The reasons for the first rejected values.</param>
public sealed record ImportSummary(
    string Kind,
    long Readings,
    long Missing,
    long Rejected,
    DateTime? From,
    DateTime? To,
    List<string> Channels,
    List<LineError> Errors
);
