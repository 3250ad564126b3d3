namespace Saito.Pipeline.Ingest;

/// <summary>What becomes of the messages that an intake takes.</summary>
public enum IntakeUse
{
    /// <summary>They are stored and watched.</summary>
    Whole,

    /// <summary>Other servers get the rest of each device's messages, so these are stored and not judged.</summary>
    Share,

    /// <summary>They are only watched, such as a copy of what is stored through shares.</summary>
    Watch,
}
