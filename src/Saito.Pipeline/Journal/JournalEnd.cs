namespace Saito.Pipeline.Journal;

/// <summary>Where the synced part of the journal ends, as an item number and as a place on disk.</summary>
internal sealed record JournalEnd(long Item, long Segment, long Offset);
