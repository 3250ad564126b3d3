namespace Saito.Storage.School;

/// <summary>What staff found when they answered an alert. The numbers are stored.</summary>
public enum AlertOutcome
{
    /// <summary>Nobody has said.</summary>
    None = 0,

    Real = 1,

    FalseAlarm = 2,

    /// <summary>The sensor was loose, off or broken.</summary>
    Sensor = 3,
}
