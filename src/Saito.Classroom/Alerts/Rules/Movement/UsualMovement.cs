namespace Saito.Classroom.Alerts.Rules.Movement;

/// <summary>
/// The harmless shaking that one student is known for. Shaking like it must last half as long again before it raises
/// an alert, but never longer than <see cref="MostSeconds"/>. Shaking of another speed or strength waits no longer.
/// </summary>
/// <param name="bouts">Those that raised no alert, and those that staff called a false alarm.</param>
public sealed class UsualMovement(ShakingBout[] bouts)
{
    /// <summary>How long steady shaking must last for a student who is not known for it.</summary>
    public const int DefaultSeconds = 30;

    public const int MostSeconds = 120;

    private const double LengthMargin = 1.5;
    private const double AlikeWithinHertz = 0.5;
    private const double AlikeWithinStrengthFactor = 1.5;

    public static UsualMovement None { get; } = new([]);

    public IReadOnlyList<ShakingBout> Bouts => bouts;

    /// <summary>How many seconds of such shaking raise an alert, or 0 if the student is not known for it.</summary>
    public int SecondsNeeded(double hertz, double strength)
    {
        var longestFalseAlarm = 0;
        var longestUnnoticed = 0;
        var secondLongestUnnoticed = 0;
        foreach (var bout in bouts)
        {
            if (!IsAlike(bout, hertz, strength))
            {
                continue;
            }

            if (bout.RaisedAlert)
            {
                longestFalseAlarm = Math.Max(longestFalseAlarm, bout.SteadySeconds);
                continue;
            }

            var shorter = Math.Min(longestUnnoticed, bout.SteadySeconds);
            secondLongestUnnoticed = Math.Max(secondLongestUnnoticed, shorter);
            longestUnnoticed = Math.Max(longestUnnoticed, bout.SteadySeconds);
        }

        // Nobody has vouched for a bout that raised no alert, so it counts only once it has happened twice.
        var usualSeconds = Math.Max(longestFalseAlarm, secondLongestUnnoticed);
        return (int)Math.Min(MostSeconds, LengthMargin * usualSeconds);
    }

    private static bool IsAlike(ShakingBout bout, double hertz, double strength) =>
        Math.Abs(hertz - bout.Hertz) <= AlikeWithinHertz
        && strength <= bout.Strength * AlikeWithinStrengthFactor
        && strength >= bout.Strength / AlikeWithinStrengthFactor;
}
