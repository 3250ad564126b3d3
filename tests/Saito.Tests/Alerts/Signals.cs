using Saito.Classroom.Alerts.Rules;
using Saito.Storage;

namespace Saito.Tests.Alerts;

/// <summary>Made-up signals that start at <see cref="TestPipeline.Now"/>.</summary>
internal static class Signals
{
    public static IEnumerable<Sample<double>> Wave(double hertz, double seconds, Func<double, double> valueAt) =>
        Enumerable
            .Range(0, (int)(seconds * hertz))
            .Select(index => new Sample<double>(
                TestPipeline.Now + (long)(index * UnixTime.Second / hertz),
                valueAt(index / hertz)
            ));

    /// <summary>One sample a second, from pairs of a value and how many seconds it lasts.</summary>
    public static IEnumerable<Sample<double>> Steps(params double[] pairs)
    {
        var values = pairs.Chunk(2).SelectMany(pair => Enumerable.Repeat(pair[0], (int)pair[1])).ToList();
        return Wave(1, values.Count, second => values[(int)second]);
    }

    public static IReadOnlyList<Alert> Run(
        string channel,
        IEnumerable<Sample<double>> samples,
        Wearer? wearer = null
    ) => AlertPreview.Run("band", wearer ?? Wearer.Unassigned, [(channel, samples)]);

    public static long SecondOf(long time) => (time - TestPipeline.Now) / UnixTime.Second;

    /// <summary>Such as "Urgent Tachycardia at 35".</summary>
    public static string Summary(IEnumerable<Alert> alerts) =>
        string.Join(", ", alerts.Select(alert => $"{alert.Severity} {alert.Kind} at {SecondOf(alert.Start)}"));
}
