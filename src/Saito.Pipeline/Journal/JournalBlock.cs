namespace Saito.Pipeline.Journal;

/// <summary>
/// The records that were written and synced together. An item is one reading, mat frame or rejected value. Items are
/// numbered from the journal's start, and a block holds those from <see cref="First"/> up to <see cref="End"/>.
/// </summary>
internal readonly record struct JournalBlock(long First, int Count, ReadOnlyMemory<byte> Records)
{
    public long End => First + Count;
}
