namespace Saito.Pipeline.Clocks;

/// <summary>How to date one message. The default is to keep its times as sent.</summary>
internal readonly record struct ClockVerdict
{
    public ClockCorrection? Correction { get; init; }

    /// <summary>The clock has stopped, so the time of receipt stands in for it.</summary>
    public bool IsStopped { get; init; }

    /// <summary>The message is stored at its own time, but watched as if it were new.</summary>
    public bool IsWatchedAtReceipt { get; init; }

    /// <summary>Its times may yet prove wrong, so its readings should be held.</summary>
    public bool IsInDoubt { get; init; }

    /// <summary>Earlier readings that this message has shown to be live, for the watchers to see again.</summary>
    public HeldReading[]? Rewatch { get; init; }

    /// <summary>Earlier readings that this message has shown to be stored at the wrong time.</summary>
    public HeldReadings? Move { get; init; }
}
