using System.Globalization;
using Saito.Storage;

namespace Saito.Benchmarks.Movement;

/// <summary>Compares the seconds that the reports count as rhythmic with the labels of the study's annotator.</summary>
internal static class RhythmScoring
{
    private const string Labelled = "Good Data";

    public static void Print(string folder, List<Wrist> students)
    {
        var seconds = new List<(string Label, bool IsRhythmic)>();
        foreach (var wrist in students)
        {
            var file = $"{wrist.Recording.Group}-{wrist.Recording.Session}-labels.csv";
            var spans = File.ReadLines(Path.Combine(folder, file)).Skip(1).Select(ParseSpan).ToList();
            foreach (var window in wrist.Windows)
            {
                var middle = window.Time - UnixTime.Second;
                var labels = spans.Where(span => span.Range.Contains(middle)).Select(span => span.Label).ToList();
                if (labels.Contains(Labelled))
                {
                    seconds.Add((labels.Find(label => label != Labelled) ?? "neither", window.IsRhythmic));
                }
            }
        }

        foreach (var label in seconds.GroupBy(second => second.Label, second => second.IsRhythmic))
        {
            var share = (double)label.Count(isRhythmic => isRhythmic) / label.Count();
            Console.WriteLine($"Seconds labelled {label.Key}: {share:P0} of {label.Count()} count as rhythmic");
        }
    }

    private static (string Label, TimeRange Range) ParseSpan(string line)
    {
        var fields = line.Split(',');
        return (fields[0], new TimeRange(ParseTime(fields[1]), ParseTime(fields[2])));
    }

    private static long ParseTime(string text) =>
        UnixTime.From(DateTimeOffset.Parse(text, CultureInfo.InvariantCulture, DateTimeStyles.AssumeUniversal));
}
