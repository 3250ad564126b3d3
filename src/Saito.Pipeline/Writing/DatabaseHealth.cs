using Saito.Pipeline.Monitoring;

namespace Saito.Pipeline.Writing;

/// <summary>Says whether the database is taking readings.</summary>
public sealed class DatabaseHealth(ReadingWriter writer) : IHealthCheck
{
    public string Part => "Database";

    public IEnumerable<HealthProblem> Problems()
    {
        if (writer.Problem is { } problem)
        {
            yield return HealthProblem.Fault($"Readings wait in the journal until they can be stored. {problem}");
        }
    }
}
