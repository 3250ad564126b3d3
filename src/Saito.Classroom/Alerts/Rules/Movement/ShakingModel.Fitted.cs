namespace Saito.Classroom.Alerts.Rules.Movement;

// The benchmarks' "movement" command writes this file. See docs/movement.md.
internal sealed partial record ShakingModel
{
    public static ShakingModel Fitted { get; } =
        new(LeastShakingShare: 0.6, MostPauseShare: 0.2, LeastEvenness: 0.6, LeastPurity: 0.5);
}
