namespace Saito.Pipeline.Archiving;

/// <summary>What a job would move. The sizes are estimates.</summary>
public sealed record ArchivePreview(long Rows, int Days, long HotBytes, long TextBytes);
