namespace Saito.Pipeline.Monitoring;

/// <summary>Something that is wrong, in sentences for an admin. They name no student.</summary>
public sealed record HealthProblem(HealthLevel Level, string Text)
{
    public static HealthProblem Warning(string text) => new(HealthLevel.Warning, text);

    public static HealthProblem Fault(string text) => new(HealthLevel.Fault, text);
}
