namespace Saito.Storage.Archive;

/// <summary>How far a job has got. The numbers are stored.</summary>
public enum JobState
{
    Queued = 0,
    Running = 1,
    Done = 2,
    Failed = 3,
    Cancelled = 4,
}
