using Saito.Classroom.Alerts.Rules.Movement;

namespace Saito.Benchmarks.Movement;

/// <summary>Chooses the model's four figures from a small grid.</summary>
internal sealed class Fitting
{
    /// <summary>False alarms are too rare at the real length to choose by, so those at this length count too.</summary>
    public const int NearMissSeconds = 20;

    // A missed convulsion costs 1.
    private const double FalseAlarmCost = 3;
    private const double NearMissCost = 0.25;

    // From lenient to strict, so that a tie goes to the model that would miss less.
    private static readonly ShakingModel[] Candidates =
    [
        .. from shakingShare in new[] { 0.6, 0.7, 0.8, 0.9 }
        from pauseShare in new[] { 0.2, 0.1, 0 }
        from evenness in new[] { 0.3, 0.4, 0.5, 0.6 }
        from purity in new[] { 0.5, 0.6, 0.7 }
        select new ShakingModel(shakingShare, pauseShare, evenness, purity),
    ];

    private readonly Dictionary<(ShakingModel, Wrist), double> _costs = [];

    public ShakingModel Fit(IReadOnlyList<Wrist> mimics, IReadOnlyList<Wrist> wellPeople) =>
        Candidates.MinBy(model =>
            mimics.Sum(wrist => Cached(model, wrist, MimicCost))
            + wellPeople.Sum(wrist => Cached(model, wrist, WellPersonCost))
        )!;

    private static double MimicCost(ShakingModel model, Wrist wrist)
    {
        if (wrist.IsConvulsion)
        {
            return wrist.Varied.Append(wrist).Count(played => !played.Play(model).Alarms.Any(played.IsInTime));
        }

        return wrist.Play(model).Alarms.Count > 0 ? 1 : 0;
    }

    private static double WellPersonCost(ShakingModel model, Wrist wrist) =>
        (FalseAlarmCost * wrist.Play(model).Alarms.Count)
        + (NearMissCost * wrist.Play(model, NearMissSeconds).Alarms.Count);

    private double Cached(ShakingModel model, Wrist wrist, Func<ShakingModel, Wrist, double> cost)
    {
        if (!_costs.TryGetValue((model, wrist), out var known))
        {
            known = cost(model, wrist);
            _costs[(model, wrist)] = known;
        }

        return known;
    }
}
