using System.CommandLine;
using Saito.Pipeline;
using Saito.Pipeline.Archiving;
using Saito.Server.Api;
using Saito.Server.Client;
using Saito.Server.Configuration;
using Saito.Server.Http;
using Saito.Server.Output;
using Saito.Storage;
using Saito.Storage.Archive;

namespace Saito.Server.Commands;

internal static class ArchiveCommand
{
    private const string Route = "/api/archive";
    private static readonly TimeSpan PollPeriod = TimeSpan.FromMilliseconds(200);

    public static Command Create()
    {
        var before = new Option<string>("--before")
        {
            Description = "ISO 8601. Default: as old as the schedule takes.",
            HelpName = "TIME",
        };
        var from = new Option<string>("--from")
        {
            Description = "The first UTC day. Default: the oldest.",
            HelpName = "DAY",
        };
        var to = new Option<string>("--to")
        {
            Description = "The day after the last. Default: through the newest.",
            HelpName = "DAY",
        };
        var folder = new Option<string>("--archive")
        {
            Description = "Check this folder, such as a copy, without a server.",
            HelpName = "DIR",
        };
        var id = new Argument<long>("job") { Description = "The job's number." };
        return new Command("archive", "Move old readings to text files, check them, and bring them back.")
        {
            SettingOptions.Data,
            SettingOptions.Config,
            Online(new("run", "Archive now, and show the progress.") { before }, (server, parsed, cancel) =>
                FollowAsync(server, new NewJob(parsed.GetValue(before)), cancel)
            ),
            Online(new("preview", "Show what a job would move.") { before }, (server, parsed, cancel) =>
                PreviewAsync(server, parsed.GetValue(before), cancel)
            ),
            Online(
                new("cancel", "Stop a job. What it has finished stays archived.") { id },
                async (server, parsed, cancel) =>
                {
                    await server.CallAsync<JobInfo>(
                        HttpMethod.Post,
                        $"{Route}/jobs/{parsed.GetValue(id)}/cancel",
                        null,
                        cancel
                    );
                    return 0;
                }
            ),
            Online(new("jobs", "Show the history of jobs."), (server, _, cancel) => HistoryAsync(server, cancel)),
            Online(
                new("status", "Show the schedule, the room left and any warnings. Fails if there is a warning."),
                (server, _, cancel) => StatusAsync(server, cancel)
            ),
            Online(
                new("restore", "Load days from the text files into the database, which may be a new one.") { from, to },
                (server, parsed, cancel) =>
                    FollowAsync(server, new NewJob(parsed.GetValue(to), parsed.GetValue(from), JobKind.Restore), cancel)
            ),
            Online(
                new("reconcile", "Make the database and the text files agree, after either came out of a backup."),
                (server, _, cancel) => FollowAsync(server, new NewJob(Kind: JobKind.Reconcile), cancel)
            ),
            Online(
                new(
                    "salvage",
                    "Give up for good what is missing or damaged in some days and in no backup, and keep the rest. Needs --from and --to."
                )
                {
                    from,
                    to,
                },
                (server, parsed, cancel) =>
                    FollowAsync(server, new NewJob(parsed.GetValue(to), parsed.GetValue(from), JobKind.Salvage), cancel)
            ),
            Verify(),
        };

        Command Verify()
        {
            var verify = new Command("verify", "Check every file against its manifest, and name any damage.")
            {
                from,
                to,
                folder,
            };
            verify.SetAction(
                async (parsed, cancel) =>
                {
                    if (parsed.GetValue(folder) is { } path)
                    {
                        return await VerifyAloneAsync(
                            path,
                            QueryText.Range(parsed.GetValue(from), parsed.GetValue(to)),
                            cancel
                        );
                    }

                    using var server = ServerClient.For(parsed);
                    return await FollowAsync(
                        server,
                        new NewJob(parsed.GetValue(to), parsed.GetValue(from), JobKind.Verify),
                        cancel
                    );
                }
            );
            return verify;
        }
    }

    private static Command Online(Command command, Func<ServerClient, ParseResult, CancellationToken, Task<int>> action)
    {
        command.SetAction(
            async (parsed, cancel) =>
            {
                using var server = ServerClient.For(parsed);
                return await action(server, parsed, cancel);
            }
        );
        return command;
    }

    private static async Task<int> FollowAsync(ServerClient server, NewJob wanted, CancellationToken cancel)
    {
        var job = await server.CallAsync<JobInfo>(HttpMethod.Post, $"{Route}/jobs", wanted, cancel);
        using var hint = cancel.Register(() =>
            Console.Error.WriteLine($"\nThe job goes on. To stop it: saito archive cancel {job.Id}")
        );
        await Terminal.WithProgressAsync($"{job.Kind} job {job.Id}", async progress =>
        {
            while (job.State is JobState.Queued or JobState.Running)
            {
                await Task.Delay(PollPeriod, cancel);
                job = await server.GetAsync<JobInfo>($"{Route}/jobs/{job.Id}", cancel);
                progress(job.Progress);
            }
        });
        return Conclude(
            $"{job.Kind} job {job.Id}",
            job.State,
            job.Rows,
            job.Problems,
            job.Kind == JobKind.Salvage ? " given up" : ""
        );
    }

    private static async Task<int> VerifyAloneAsync(string path, TimeRange range, CancellationToken cancel)
    {
        var (rows, faults) = (0L, new List<string>());
        await Terminal.WithProgressAsync("Verify", async progress =>
            faults = await Blocking.Run(() => new ArchiveCheck(new ArchiveFolder(path)).Run(range, [], (done, all) =>
                {
                    cancel.ThrowIfCancellationRequested();
                    progress((double)(rows = done) / Math.Max(1, all));
                }))
        );
        return Conclude("Verify", faults.Count == 0 ? JobState.Done : JobState.Failed, rows, faults);
    }

    private static int Conclude(string what, JobState state, long rows, IEnumerable<string> problems, string fate = "")
    {
        problems.ToList().ForEach(Console.Error.WriteLine);
        Console.WriteLine($"{what}: {Readable.Word(state)}, {rows} rows{fate}.");
        return state == JobState.Done ? 0 : 1;
    }

    private static async Task<int> PreviewAsync(ServerClient server, string? before, CancellationToken cancel)
    {
        var preview = await server.GetAsync<ArchivePreview>(
            $"{Route}/preview{QueryString.Create("before", before ?? "")}",
            cancel
        );
        Console.WriteLine(
            $"{preview.Rows} rows of {preview.Days} days would move. They take about {Readable.Size(preview.HotBytes)} in the hot table, "
                + $"and would take about {Readable.Size(preview.TextBytes)} as text."
        );
        return 0;
    }

    private static async Task<int> HistoryAsync(ServerClient server, CancellationToken cancel)
    {
        Terminal.WriteTable(
            ["Job", "Kind", "State", "Rows", "Created", "Finished", "Problem"],
            (await server.GetAsync<List<JobInfo>>($"{Route}/jobs", cancel)).Select(job =>
                new[]
                {
                    $"{job.Id}",
                    Readable.Word(job.Kind) + (job.Scheduled ? " (scheduled)" : ""),
                    Readable.Word(job.State),
                    $"{job.Rows}",
                    Readable.Time(job.Created),
                    Readable.Time(job.Finished),
                    job.Problems.FirstOrDefault(""),
                }
            ),
            "No job has run yet."
        );
        return 0;
    }

    private static async Task<int> StatusAsync(ServerClient server, CancellationToken cancel)
    {
        var archive = await server.GetAsync<ArchiveInfo>(Route, cancel);
        Console.WriteLine(
            $"{archive.Folder} holds {archive.Rows} rows in {Readable.Size(archive.TextBytes)} of text. The archive table has {archive.TableRows} of them."
        );
        Console.WriteLine(
            archive.Schedule is null
                ? "No job is scheduled."
                : $"Schedule: {archive.Schedule} in {archive.TimeZone}. Next run: {Readable.Time(archive.NextRun)}."
        );
        archive.Spaces.ForEach(space =>
            Console.WriteLine(
                $"Free of {space.Name}: {Readable.Size(space.FreeBytes)} of {Readable.Size(space.TotalBytes)}."
            )
        );
        archive.Warnings.ForEach(Console.Error.WriteLine);
        return archive.Warnings.Count == 0 ? 0 : 1;
    }
}
