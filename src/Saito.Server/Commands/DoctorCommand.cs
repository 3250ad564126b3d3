using System.CommandLine;
using Saito.Classroom.Alerts.Board;
using Saito.Classroom.Mail;
using Saito.Diagnostics;
using Saito.Diagnostics.Doctor;
using Saito.Diagnostics.Drives;
using Saito.Pipeline;
using Saito.Pipeline.Archiving;
using Saito.Pipeline.Journal;
using Saito.Server.Configuration;
using Saito.Server.Hosting;
using Saito.Server.Output;
using Saito.Storage;
using static Saito.Server.Configuration.SettingOptions;

namespace Saito.Server.Commands;

internal static class DoctorCommand
{
    public static Command Create()
    {
        var settings = ServeCommand.Create().Options.Except([Data, Config]).ToList();
        var seconds = Of<double?>(
            "--seconds",
            "N",
            "How long to measure each volume. Longer shows more of the far tail. Default: 15."
        );
        var json = Of<bool>("--json", null, "Write the figures and findings as JSON.");
        var command = new Command(
            "doctor",
            "Say whether this installation is sound. It takes the settings of serve, and changes nothing."
        )
        {
            Data,
            Config,
            seconds,
            json,
        };
        settings.ForEach(command.Add);
        command.SetAction(
            async (parsed, cancel) =>
            {
                var perDrive = (parsed.GetValue(seconds) ?? 15) is > 0 and <= 3_600 and var time
                    ? TimeSpan.FromSeconds(time)
                    : throw new UserException("--seconds goes from above 0 to 3600.");
                var checkup = new Checkup(InstallationOf(Read(parsed, settings)), perDrive, cancel);
                CheckupReport? report = null;
                await Terminal.WithProgressAsync("Measuring", async bar =>
                    report = await Blocking.Run(() => checkup.Run(bar))
                );
                if (parsed.GetValue(json))
                {
                    Console.WriteLine(Figures.ToJson(report));
                }
                else
                {
                    Print(report!);
                }

                return report!.IsSound ? 0 : 1;
            }
        );
        return command;
    }

    /// <summary>Asks the server's own registrations for its options. It starts none of the services.</summary>
    private static Installation InstallationOf(IConfiguration configuration)
    {
        var settings = Settings.From(configuration);
        using var services = new ServiceCollection()
            .AddPipeline(settings)
            .AddClassroom(settings, configuration)
            .BuildServiceProvider();
        return new Installation(
            services.GetRequiredService<StoreOptions>(),
            services.GetRequiredService<JournalOptions>(),
            services.GetRequiredService<ArchiveOptions>(),
            services.GetRequiredService<MailOptions>(),
            services.GetRequiredService<EscalationOptions>(),
            [.. TlsFindings.Of(settings, TimeProvider.System.GetUtcNow())]
        );
    }

    private static void Print(CheckupReport report)
    {
        foreach (
            var drives in report.Drives.Where(drive => drive.Figures is not null).GroupBy(drive => drive.Volume.Mount)
        )
        {
            var (volume, figures) = (drives.First().Volume, drives.First().Figures!);
            Console.WriteLine(
                $"{volume.Mount} ({volume.Format}) holds the {string.Join(", ", drives.Select(drive => Readable.Word(drive.Role)))}. QD is the queue depth, and times are in ms."
            );
            Terminal.WriteTable(
                ["Load", "QD", "Rate", "Mean", "Median", "p99", "p99.9", "Max"],
                figures
                    .Patterns.Select(each => Row(Name(each.Pattern), each.Pattern.QueueDepth, Rate(each), each.Latency))
                    .Prepend(Row("write, sync", 1, $"{Figures.Count(1000 / figures.Sync.Mean)}/s", figures.Sync)),
                ifEmpty: ""
            );
            Console.WriteLine();
        }

        foreach (var finding in report.Findings.OrderBy(finding => finding.Verdict))
        {
            var label =
                finding.Verdict == Verdict.NotChecked ? "not checked"
                : finding.Verdict == Verdict.Fault ? "FAULT"
                : Readable.Word(finding.Verdict);
            Console.WriteLine(
                $"{label, -12}{finding.Subject}: {finding.Found}"
                    + (finding.Advice is null ? "" : $"\n{"", -12}{finding.Advice}")
            );
        }

        Console.WriteLine(
            $"\n{(report.IsSound ? "No fault was found" : "This installation is not sound")}. Faults: {Count(Verdict.Fault)}. Warnings: {Count(Verdict.Warning)}. Not checked: {Count(Verdict.NotChecked)}."
        );

        int Count(Verdict verdict) => report.Findings.Count(finding => finding.Verdict == verdict);
    }

    private static string Name(Pattern pattern) =>
        $"{(pattern.IsRandom ? "rand." : "seq.")} {pattern.ReadPercent switch { 100 => "read", 0 => "write", _ => "mix" }}";

    private static string Rate(PatternFigures figures) =>
        figures.Pattern.IsRandom
            ? $"{Figures.Count(figures.RequestsPerSecond)}/s"
            : $"{Figures.Count(figures.RequestsPerSecond * figures.Pattern.BlockBytes / 1e6)} MB/s";

    private static string[] Row(string load, int depth, string rate, Latency latency) =>
        [
            load,
            $"{depth}",
            rate,
            .. new[] { latency.Mean, latency.Median, latency.P99, latency.P999, latency.Max }.Select(
                Figures.Milliseconds
            ),
        ];
}
