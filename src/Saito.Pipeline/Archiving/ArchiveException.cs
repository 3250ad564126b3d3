namespace Saito.Pipeline.Archiving;

/// <summary>The archive, or a file of it, is missing or damaged. The message names which.</summary>
public sealed class ArchiveException(string message, Exception? inner = null) : IOException(message, inner);
