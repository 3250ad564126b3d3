namespace Saito.Storage.Archive;

/// <summary>An entry in the archive's queue, for the rows of a range of time.</summary>
public sealed record Job
{
    public long Id { get; init; }

    public required JobKind Kind { get; init; }

    public JobState State { get; init; }

    public bool Scheduled { get; init; }

    public long FromTime { get; init; }

    public required long ToTime { get; init; }

    public required long CreatedAt { get; init; }

    public long? FinishedAt { get; init; }

    public long RowsDone { get; init; }

    public long RowsInAll { get; init; }

    public bool CancelAsked { get; init; }

    /// <summary>Why it failed, one cause a line.</summary>
    public string? Problem { get; init; }

    public TimeRange Range => new(FromTime, ToTime);
}
