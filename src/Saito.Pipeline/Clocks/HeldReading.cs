namespace Saito.Pipeline.Clocks;

/// <summary>What the writer made of a reading.</summary>
internal enum WriteOutcome : byte
{
    /// <summary>It has a row of its own, or will have once it is written.</summary>
    Inserted,
    Duplicate,
    Conflict,

    /// <summary>It was only watched.</summary>
    NotWritten,
}

/// <summary>A copy of a reading or mat frame whose time may yet prove wrong.</summary>
internal record struct HeldReading
{
    public required string Channel { get; init; }

    public double Value { get; init; }

    /// <summary>Null for a reading.</summary>
    public string? Grid { get; init; }

    /// <summary>The timestamp that it came with.</summary>
    public long SentTime { get; init; }

    /// <summary>How long after <see cref="SentTime"/> it was measured, if it is from a list of samples.</summary>
    public long SampleOffset { get; init; }

    /// <summary>Its time if its message is taken to end at the time of receipt.</summary>
    public long TimeByReceipt { get; init; }

    /// <summary>The time that it was given for now.</summary>
    public long StoredTime { get; set; }

    /// <summary>The time that it should have, once that is known.</summary>
    public long RightTime { get; set; }

    /// <summary>Whether <see cref="StoredTime"/> comes from an earlier correction.</summary>
    public bool WasCorrected { get; init; }

    public bool IsWatched { get; init; }

    public WriteOutcome Outcome { get; set; }

    public readonly int SizeBytes => 72 + (2 * (Grid?.Length ?? 0));
}
