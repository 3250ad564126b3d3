namespace Saito.Classroom.Alerts.Rules.Movement;

/// <summary>Shaking that could be a seizure.</summary>
/// <param name="Since">When it began.</param>
/// <param name="Strength">In g RMS.</param>
internal readonly record struct ShakingAlarm(long Since, double Hertz, double Strength);
