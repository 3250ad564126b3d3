namespace Saito.Classroom.Alerts.Rules;

/// <summary>From a time on, a device has this wearer. A null id means that nobody has it.</summary>
public sealed record WearerChange(long Time, string Device, string? WearerId, Wearer Wearer);
