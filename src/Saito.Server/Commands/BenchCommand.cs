using System.CommandLine;
using System.Globalization;
using Saito.Diagnostics;
using Saito.Diagnostics.Bench;
using Saito.Diagnostics.Drives;
using Saito.Diagnostics.Studies;
using Saito.Pipeline;
using Saito.Server.Configuration;
using Saito.Server.Output;
using Saito.Storage;
using static Saito.Server.Configuration.SettingOptions;

namespace Saito.Server.Commands;

internal static class BenchCommand
{
    private const int MostRows = 100_000_000;
    private const int MostThreads = 32;

    private static readonly Option<string[]> Volumes = Of<string[]>(
        "--volume",
        "DIR",
        "A folder on a volume to measure with the embedded database. Repeat it for more. Default: this folder, unless a SQL Server is given."
    );
    private static readonly Option<string[]> Servers = Of<string[]>(
        "--sql-server",
        "CONNECTION",
        "A SQL Server to measure. The login must be allowed to create databases. Repeat it for more."
    );
    private static readonly Option<string[]> SqlDataPaths = Of<string[]>(
        "--sql-data-path",
        "DIR",
        "A folder on a volume of SQL Server's host to measure. Repeat it for more. Default: the server's own."
    );
    private static readonly Option<string> SqlArchivePath = Of<string>(
        "--sql-archive-path",
        "DIR",
        "Where, on SQL Server's host, the archive table goes. Default: with the data."
    );
    private static readonly Option<string> Archive = Of<string>(
        "--archive",
        "DIR",
        "Where every archive goes. Default: on the volume being measured, or for SQL Server in this folder."
    );
    private static readonly Option<int?> Rows = Of<int?>(
        "--rows",
        "N",
        "Rows for each timing. The original study had 320000, the default, and 16000000."
    );
    private static readonly Option<string> Threads = Of<string>(
        "--threads",
        "N,N",
        "The counts of threads to try. Default: 1,2,4,8,16,32."
    );
    private static readonly Option<double?> Seconds = Of<double?>(
        "--seconds",
        "N",
        "Stop each row-at-a-time timing after this long, or with 0 never. Default: 2."
    );
    private static readonly Option<string> Output = Of<string>(
        "--output",
        "NAME",
        "Write NAME.html and NAME.json. Default: saito-bench."
    );

    public static Command Create()
    {
        var command = new Command(
            "bench",
            "Time inserts, selects and archiving on your own drives, and recommend a key, a count of writers and a placement."
        )
        {
            Volumes,
            Servers,
            SqlDataPaths,
            SqlArchivePath,
            Archive,
            Rows,
            Threads,
            Seconds,
            Output,
        };
        command.SetAction(
            async (parsed, cancel) =>
            {
                var files = new BenchFiles(
                    Path.GetFullPath(parsed.GetValue(Output) ?? "saito-bench"),
                    typeof(BenchCommand).Assembly
                );
                var run = new BenchRun(Places(parsed), Plan(parsed), cancel);

                // Fails now, and not after an hour of measuring, if the report cannot be written.
                DriveProbe.EnsureWritable(Path.GetDirectoryName(files.Html)!);
                BenchReport? report = null;
                await Terminal.WithProgressAsync("Measuring", async bar => report = await Blocking.Run(() =>
                        run.Run(
                            (place, timing, done) =>
                            {
                                bar(done);
                                if (Console.IsErrorRedirected)
                                {
                                    Console.Error.WriteLine(
                                        $"{(int)(100 * done), 3}% {place.Name}: {Readable.Word(timing.Operation)}, {BenchText.Of(timing.Key)}, {BenchText.Of(timing.Way)}, {BenchText.Threads(timing.Threads)}"
                                    );
                                }
                            }
                        )
                    ));
                Print(report!, files);
                await files.WriteAsync(report!);
            }
        );
        return command;
    }

    private static StudyPlan Plan(ParseResult parsed)
    {
        var (rows, seconds) = (parsed.GetValue(Rows) ?? 320_000, parsed.GetValue(Seconds) ?? 2);
        var threads = (parsed.GetValue(Threads) ?? "1,2,4,8,16,32")
            .Split(',')
            .Select(text => int.TryParse(text, CultureInfo.InvariantCulture, out var count) ? count : 0)
            .Distinct()
            .Order()
            .ToList();
        return
            rows is < 1 or > MostRows
            || threads[0] < 1
            || threads[^1] > MostThreads
            || seconds is not (>= 0 and <= 86_400)
            ? throw new UserException(
                $"--rows goes from 1 to {MostRows}, --threads from 1 to {MostThreads} with commas between, and --seconds from 0 to 86400."
            )
            : new StudyPlan(rows, threads, TimeSpan.FromSeconds(seconds));
    }

    private static List<StudyPlace> Places(ParseResult parsed)
    {
        var (volumes, servers, paths) = (
            parsed.GetValue(Volumes) ?? [],
            parsed.GetValue(Servers) ?? [],
            parsed.GetValue(SqlDataPaths) ?? []
        );
        if (volumes.Concat(servers).Concat(paths).Append(parsed.GetValue(Archive)).Contains(""))
        {
            throw new UserException("A folder or a connection string is empty.");
        }

        if (servers.Length == 0 && (paths.Length > 0 || parsed.GetValue(SqlArchivePath) is not null))
        {
            throw new UserException(
                "--sql-data-path and --sql-archive-path are folders on SQL Server's host, and need --sql-server. For a folder here, give --volume."
            );
        }

        var archive = parsed.GetValue(Archive) is { } given ? Path.GetFullPath(given) : null;
        var forServers = archive ?? Environment.CurrentDirectory;
        return
        [
            .. from volume in (volumes.Length + servers.Length == 0 ? ["."] : volumes)
                .Select(Path.GetFullPath)
                .Distinct()
            select new StudyPlace(new StoreOptions { DataFolder = volume }, archive ?? volume),
            .. from server in servers
            from path in paths.DefaultIfEmpty()
            select new StudyPlace(
                new StoreOptions
                {
                    DataFolder = forServers,
                    SqlServer = server,
                    SqlDataPath = path,
                    SqlArchivePath = parsed.GetValue(SqlArchivePath),
                },
                forServers
            ),
        ];
    }

    private static void Print(BenchReport report, BenchFiles files)
    {
        foreach (var place in report.Places)
        {
            Console.WriteLine($"{place.Name}: {BenchText.Describe(place)}.\n");
            foreach (
                var work in place.Lines().SelectMany(line => line).GroupBy(timing => (timing.Operation, timing.Way))
            )
            {
                Console.WriteLine($"{work.Key.Operation}, {BenchText.Of(work.Key.Way)}");
                Terminal.WriteTable(
                    ["Key", "Threads", "Rows", "Seconds", "Rows/s"],
                    work.Select(timing =>
                        new[]
                        {
                            BenchText.Of(timing.Key),
                            $"{timing.Threads}",
                            Figures.Count(timing.Rows) + (timing.Rows < report.Rows ? " (stopped)" : ""),
                            timing.Seconds.ToString("0.000", CultureInfo.InvariantCulture),
                            Figures.Count(timing.RowsPerSecond),
                        }
                    ),
                    ifEmpty: ""
                );
                Console.WriteLine();
            }
        }

        Console.WriteLine($"The charts are in {files.Html}, and the figures in {files.Json}.\n");
        report.Recommendation.Reasons.ForEach(Console.WriteLine);
    }
}
