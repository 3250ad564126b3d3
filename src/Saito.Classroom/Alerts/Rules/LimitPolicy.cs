namespace Saito.Classroom.Alerts.Rules;

/// <summary>A limit in one direction with a warning level and an urgent one, each with its own delay.</summary>
/// <param name="Margin">How far inside the limit a reading must be to count towards the end of an episode.</param>
/// <param name="CalmSeconds">How long such readings must last to end it.</param>
internal sealed record LimitPolicy(bool IsUpper, int WarningSeconds, int UrgentSeconds, double Margin, int CalmSeconds);
