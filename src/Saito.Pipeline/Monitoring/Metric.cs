namespace Saito.Pipeline.Monitoring;

/// <summary>A metric's value at one moment. Its name is public: monitors and dashboards depend on it.</summary>
public sealed record Metric(string Name, string Help, double Value, bool IsCounter)
{
    public (string Name, string Value)? Label { get; private init; }

    /// <summary>A count since start-up, which only rises.</summary>
    public static Metric Counter(string name, string help, double value) => new(name, help, value, IsCounter: true);

    public static Metric Gauge(string name, string help, double value) => new(name, help, value, IsCounter: false);

    /// <summary>A gauge that is 1 or 0.</summary>
    public static Metric Flag(string name, string help, bool isSet) => Gauge(name, help, isSet ? 1 : 0);

    public Metric WithLabel(string name, string value) => this with { Label = (name, value) };
}
