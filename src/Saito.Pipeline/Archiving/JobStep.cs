namespace Saito.Pipeline.Archiving;

/// <summary>The steps of a job that change what is stored. Tests interrupt a job after each of them.</summary>
internal enum JobStep
{
    BlockWritten,
    TextVerified,
    ManifestWritten,
    TextRenamed,
    Indexed,
    HotRowsDeleted,
    TableRowsLoaded,
    TableRowsDeleted,
    Purged,
}
