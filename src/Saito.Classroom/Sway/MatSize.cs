namespace Saito.Classroom.Sway;

/// <summary>
/// From front to back and from side to side: the area of a grid, or the distances between load cells.
/// </summary>
public readonly record struct MatSize(double LengthCm, double WidthCm);
