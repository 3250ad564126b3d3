using Saito.Diagnostics;
using Saito.Diagnostics.Doctor;
using Saito.Diagnostics.Drives;
using Saito.Pipeline;

namespace Saito.Server.Commands;

/// <summary>Prints the report of <c>saito doctor</c> for a person.</summary>
internal static class DoctorOutput
{
    private const int LabelWidth = 12;

    public static void Print(CheckupReport report)
    {
        var measured = report.Drives.Where(drive => drive.Figures is not null);
        foreach (var drives in measured.GroupBy(drive => drive.Volume.Mount))
        {
            PrintVolume([.. drives]);
        }

        foreach (var finding in report.Findings.OrderBy(finding => finding.Verdict))
        {
            Console.WriteLine($"{Label(finding.Verdict).PadRight(LabelWidth)}{finding.Subject}: {finding.Found}");
            if (finding.Advice is not null)
            {
                Console.WriteLine(new string(' ', LabelWidth) + finding.Advice);
            }
        }

        var conclusion = report.IsSound ? "No fault was found" : "This installation is not sound";
        Console.WriteLine();
        Console.WriteLine(
            $"{conclusion}. Faults: {Count(Verdict.Fault)}. Warnings: {Count(Verdict.Warning)}. "
                + $"Not checked: {Count(Verdict.NotChecked)}."
        );

        int Count(Verdict verdict) => report.Findings.Count(finding => finding.Verdict == verdict);
    }

    private static void PrintVolume(List<Drive> drives)
    {
        var volume = drives[0].Volume;
        var figures = drives[0].Figures!;
        var roles = string.Join(", ", drives.Select(drive => Readable.Word(drive.Role)));
        Console.WriteLine(
            $"{volume.Mount} ({volume.Format}) holds the {roles}. QD is the queue depth, and times are in ms."
        );

        List<string[]> rows = [Row("write, sync", 1, $"{Figures.Count(1000 / figures.Sync.Mean)}/s", figures.Sync)];
        foreach (var timed in figures.Patterns)
        {
            rows.Add(Row(Name(timed.Pattern), timed.Pattern.QueueDepth, Rate(timed), timed.Latency));
        }

        Terminal.WriteTable(["Load", "QD", "Rate", "Mean", "Median", "p99", "p99.9", "Max"], rows, ifEmpty: "");
        Console.WriteLine();
    }

    private static string Label(Verdict verdict) =>
        verdict switch
        {
            Verdict.NotChecked => "not checked",
            Verdict.Fault => "FAULT",
            _ => Readable.Word(verdict),
        };

    private static string Name(Pattern pattern)
    {
        var order = pattern.IsRandom ? "rand." : "seq.";
        return pattern.ReadPercent switch
        {
            100 => $"{order} read",
            0 => $"{order} write",
            _ => $"{order} mix",
        };
    }

    private static string Rate(PatternFigures figures) =>
        figures.Pattern.IsRandom
            ? $"{Figures.Count(figures.RequestsPerSecond)}/s"
            : $"{Figures.Count(figures.RequestsPerSecond * figures.Pattern.BlockBytes / 1e6)} MB/s";

    private static string[] Row(string load, int depth, string rate, Latency latency)
    {
        double[] times = [latency.Mean, latency.Median, latency.P99, latency.P999, latency.Max];
        return [load, $"{depth}", rate, .. times.Select(Figures.Milliseconds)];
    }
}
