namespace Saito.Storage.Archive;

/// <summary>
/// Whether a part's rows are in the archive table. Loading and Leaving are stored too, so that the next job can finish
/// what a crash interrupted.
/// </summary>
public enum TableState
{
    Out = 0,
    Loading = 1,
    In = 2,
    Leaving = 3,
}
