namespace Saito.Classroom.Sway;

/// <summary>
/// A position in cm at a <c>UnixTime</c>, with the load if it is known. X runs from front to back, and Y from side
/// to side.
/// </summary>
public readonly record struct SwayPoint(long Time, double X, double Y, double? Load = null);
