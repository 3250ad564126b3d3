using Saito.Classroom.Alerts.Rules;
using Saito.Classroom.Alerts.Rules.Movement;
using Saito.Storage;

namespace Saito.Benchmarks.Movement;

/// <summary>Prints the figures of docs/movement.md.</summary>
internal static class Scoring
{
    private const int Folds = 5;

    private static readonly int[] Lengths = [ShakingDetector.DefaultSeconds, 25, Fitting.NearMissSeconds, 15];

    public static void LeaveOneStudentOut(Fitting fitting, List<Wrist> mimics, List<Wrist> students, List<Wrist> others)
    {
        foreach (var student in students.GroupBy(wrist => wrist.Recording.Group))
        {
            var model = fitting.Fit(mimics, [.. students.Except(student), .. others]);
            var counts = Lengths.Select(seconds =>
                $"{student.Sum(wrist => wrist.Play(model, seconds).Alarms.Count)} at {seconds} s"
            );
            Console.WriteLine($"Student {student.Key} left out: {model}");
            Console.WriteLine($"  False alarms in {Hours(student):0.0} wrist-hours: {string.Join(", ", counts)}");
        }
    }

    public static void CrossValidateMimics(Fitting fitting, List<Wrist> mimics, List<Wrist> wellPeople)
    {
        var alarms = new Dictionary<Wrist, List<long>>();
        foreach (var fold in mimics.Index().GroupBy(mimic => mimic.Index % Folds, mimic => mimic.Item))
        {
            var model = fitting.Fit([.. mimics.Except(fold)], wellPeople);
            foreach (var wrist in fold)
            {
                alarms[wrist] = wrist.Play(model).Alarms;
            }
        }

        PrintMimics($"Mimics, training half, in {Folds} folds", mimics, wrist => alarms[wrist]);
    }

    /// <summary>Through every rule, as a preview runs them, with the committed model.</summary>
    public static void WholeRule(string name, List<Wrist> wrists)
    {
        var alerts = wrists.Sum(wrist => AlertTimes(wrist).Count);
        Console.WriteLine($"{name}: {alerts} warnings and urgent alerts in {Hours(wrists):0.0} wrist-hours");
    }

    public static void WholeRuleOnMimics(string name, List<Wrist> mimics) => PrintMimics(name, mimics, AlertTimes);

    /// <summary>
    /// The recordings have no heart rate or mat, so this is the worst case: a sign that is always there.
    /// </summary>
    public static void OtherSign(List<Wrist> students, List<Wrist> mimics)
    {
        List<long> Alarms(Wrist wrist) => wrist.Play(ShakingModel.Fitted, hasOtherSign: true).Alarms;

        PrintMimics("Mimics, training half, with another sign", mimics, Alarms);
        Console.WriteLine($"Students, with another sign throughout: {students.Sum(wrist => Alarms(wrist).Count)}");
    }

    /// <summary>
    /// Learns from one day of a student, with every alert called a false alarm, and tests on each of their other days.
    /// </summary>
    public static void Learning(List<Wrist> students, List<Wrist> mimics)
    {
        var model = ShakingModel.Fitted;
        var days = students.GroupBy(wrist => (wrist.Recording.Group, wrist.Recording.Session)).ToList();
        var convulsions = mimics.FindAll(wrist => wrist.IsConvulsion);
        foreach (var seconds in Lengths)
        {
            var before = 0;
            var after = 0;
            var fewestFound = convulsions.Count;
            foreach (var day in days)
            {
                var usual = new UsualMovement([.. day.SelectMany(wrist => wrist.Play(model, seconds).Bouts)]);
                var otherDays = students.Except(day).Where(wrist => wrist.Recording.Group == day.Key.Group).ToList();
                before += otherDays.Sum(wrist => wrist.Play(model, seconds).Alarms.Count);
                after += otherDays.Sum(wrist => wrist.Play(model, seconds, usual).Alarms.Count);
                var found = convulsions.Count(wrist => wrist.Play(model, seconds, usual).Alarms.Any(wrist.IsInTime));
                fewestFound = Math.Min(fewestFound, found);
            }

            Console.WriteLine(
                $"Learning at {seconds} s: {before} false alarms become {after}. "
                    + $"At worst, {fewestFound} of {convulsions.Count} convulsions are still found in time."
            );
        }
    }

    private static void PrintMimics(string name, List<Wrist> mimics, Func<Wrist, List<long>> alarmsOf)
    {
        var convulsions = mimics.FindAll(wrist => wrist.IsConvulsion);
        var delays = convulsions
            .SelectMany(
                wrist => alarmsOf(wrist).Where(wrist.IsInTime).Take(1),
                (wrist, time) => time - wrist.Recording.Start
            )
            .Order()
            .ToList();
        var medianSeconds = (double)delays.ElementAtOrDefault(delays.Count / 2) / UnixTime.Second;
        var others = mimics.FindAll(wrist => !wrist.IsConvulsion);
        var flagged = others.Where(wrist => alarmsOf(wrist).Count > 0).Select(wrist => wrist.Recording.Group).ToList();
        Console.WriteLine(
            $"{name}: {delays.Count} of {convulsions.Count} convulsions within 35 s (median {medianSeconds:0} s); "
                + $"{flagged.Count} of {others.Count} others {string.Join(' ', flagged)}"
        );
    }

    private static List<long> AlertTimes(Wrist wrist) =>
        [
            .. AlertPreview
                .Run("band", Wearer.Unassigned, wrist.Recording.Channels)
                .Where(alert => alert.Severity != Severity.Technical)
                .Select(alert => alert.Start),
        ];

    private static double Hours(IEnumerable<Wrist> wrists) => wrists.Sum(wrist => wrist.Recording.Hours);
}
