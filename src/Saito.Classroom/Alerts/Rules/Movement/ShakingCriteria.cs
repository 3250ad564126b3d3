namespace Saito.Classroom.Alerts.Rules.Movement;

/// <summary>What a student's shaking is judged against at one moment.</summary>
/// <param name="LeastStrength">In g RMS.</param>
/// <param name="LeastFlailingStrength">The same for <see cref="Flailing"/>. It is never higher.</param>
/// <param name="OwnSeconds">The length that staff have saved for the student, if any. 0 switches alerts off.</param>
/// <param name="HasOtherSign">Whether something else, such as the heart rate, says that they are in trouble.</param>
internal readonly record struct ShakingCriteria(
    double LeastStrength,
    double LeastFlailingStrength,
    int? OwnSeconds,
    UsualMovement Usual,
    bool HasOtherSign
);
