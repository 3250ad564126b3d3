namespace Saito.Pipeline.Journal;

/// <summary>Items that were on disk and no longer pass their checksum.</summary>
/// <param name="Items">How many were lost.</param>
/// <param name="KeptIn">The folder that has copies of the damaged segments.</param>
internal sealed record JournalDamage(long Items, string KeptIn);
