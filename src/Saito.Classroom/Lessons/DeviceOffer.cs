namespace Saito.Classroom.Lessons;

/// <summary>Devices that another class has, and that a teacher may want to take over.</summary>
/// <param name="ClassId">The class that has them.</param>
/// <param name="LessonSince">When its lesson began, or null if it has only handed them out.</param>
/// <param name="WereOurs">Whether the asking class had them last time, so that Saito knows who gets each.</param>
public sealed record DeviceOffer(long ClassId, long? LessonSince, IReadOnlyList<string> Devices, bool WereOurs);
