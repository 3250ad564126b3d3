namespace Saito.Pipeline.Monitoring;

/// <summary>What one <see cref="IHealthCheck"/> said at one moment.</summary>
public sealed record PartHealth(string Part, List<HealthProblem> Problems)
{
    public HealthLevel Level => Problems.Count == 0 ? HealthLevel.Healthy : Problems.Max(problem => problem.Level);

    public static PartHealth Of(IHealthCheck check) => new(check.Part, [.. check.Problems()]);
}
