namespace Saito.Classroom.Live;

/// <summary>A value on a tile, its age in seconds, and whether it is older than its sensor's pace explains.</summary>
public sealed record Vital(double Value, int Age, bool Stale);
