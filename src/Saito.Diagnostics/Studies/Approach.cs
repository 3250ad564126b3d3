namespace Saito.Diagnostics.Studies;

public enum Approach
{
    /// <summary>A statement and a commit for each row, as in the original study.</summary>
    RowAtATime,

    /// <summary>The server's own code: sorted batches, reads by range, and an archive job.</summary>
    Saito,
}
