namespace Saito.Pipeline.Monitoring;

/// <summary>The numbers are the values of the metric <c>saito_health</c>.</summary>
public enum HealthLevel
{
    Healthy = 0,

    /// <summary>Something needs an admin's attention, and is costing no readings or alerts yet.</summary>
    Warning = 1,

    /// <summary>Readings, alerts or other work are being held up now.</summary>
    Fault = 2,
}
