namespace Saito.Diagnostics.Drives;

public sealed record PatternFigures(Pattern Pattern, double RequestsPerSecond, Latency Latency);
