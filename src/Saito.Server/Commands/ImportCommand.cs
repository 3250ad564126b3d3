using System.CommandLine;
using System.Globalization;
using System.IO.Compression;
using System.Text.RegularExpressions;
using Saito.Pipeline;
using Saito.Pipeline.Importing;
using Saito.Server.Api;
using Saito.Server.Client;
using Saito.Server.Configuration;
using Saito.Server.Output;

namespace Saito.Server.Commands;

internal static partial class ImportCommand
{
    private const int ShownErrors = 20;
    private static readonly TimeSpan ProgressPeriod = TimeSpan.FromMilliseconds(100);

    public static Command Create()
    {
        var paths = new Argument<string[]>("paths")
        {
            Description = "Files, or folders of them.",
            Arity = ArgumentArity.OneOrMore,
        };
        Dictionary<string, Option<string>> answers = new()
        {
            ["device"] = new("--device") { Description = "The device of the rows that name none.", HelpName = "NAME" },
            ["timeZone"] = new("--time-zone")
            {
                Description = "The zone of the times that name none, such as America/Los_Angeles.",
                HelpName = "ZONE",
            },
            ["start"] = new("--start")
            {
                Description = "When the recording began, if its times count from then.",
                HelpName = "TIME",
            },
            ["dates"] = new("--dates")
            {
                Description = "Whether the day or the month comes first in 01/02/2027.",
                HelpName = "dmy|mdy",
            },
            ["decimal"] = new("--decimal")
            {
                Description = "The file's decimal mark, if its numbers leave that open.",
                HelpName = "point|comma",
            },
        };
        var columns = new Option<string[]>("--column")
        {
            Description =
                "Read a column under another heading, such as \"T1=skin_temp[F]\", or leave it out with \"T1=\". Repeatable.",
            HelpName = "OLD=NEW",
        };
        var command = new Command("import", "Load recordings into a running server.")
        {
            paths,
            SettingOptions.Data,
            SettingOptions.Config,
            columns,
        };
        answers.Values.ToList().ForEach(command.Add);
        command.SetAction(
            async (parsed, cancel) =>
            {
                var files = parsed.GetRequiredValue(paths).SelectMany(FilesIn).ToList();
                using var server = ServerClient.For(parsed);
                var query = QueryString.Create(
                    answers
                        .Select(answer => KeyValuePair.Create(answer.Key, parsed.GetValue(answer.Value)))
                        .Concat(
                            (parsed.GetValue(columns) ?? []).Select(column =>
                                KeyValuePair.Create("column", (string?)column)
                            )
                        )
                );
                var (hasFailed, hasErrors) = (false, false);
                foreach (var file in files)
                {
                    try
                    {
                        hasErrors |= Report(file, await UploadAsync(server, file, query, cancel));
                    }
                    catch (Exception error)
                        when (error is UserException or InvalidDataException || Disk.IsFailure(error))
                    {
                        hasFailed = true;
                        await Console.Error.WriteLineAsync($"saito: {file}: {error.Message}");
                    }
                }

                return hasFailed ? 1
                    : hasErrors ? 2
                    : 0;
            }
        );
        return command;
    }

    private static List<string> FilesIn(string path) =>
        File.Exists(path) ? [path]
        : !Directory.Exists(path) ? throw new UserException($"There is no file or folder {path}.")
        : Directory
            .EnumerateFiles(path, "*", SearchOption.AllDirectories)
            .Where(file => DataFile().IsMatch(Path.GetFileName(file)))
            .Order(StringComparer.Ordinal)
            .ToList()
            is { Count: > 0 } files
            ? files
        : throw new UserException($"{path} holds no .csv, .tsv, .txt, .json or .jsonl files.");

    private static async Task<ImportSummary> UploadAsync(
        ServerClient server,
        string path,
        QueryString query,
        CancellationToken cancel
    )
    {
        await using var file = new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite);
        var isPacked = path.EndsWith(".gz", StringComparison.OrdinalIgnoreCase);
        var name = isPacked ? Path.GetFileNameWithoutExtension(path) : Path.GetFileName(path);
        using var body = new StreamContent(isPacked ? new GZipStream(file, CompressionMode.Decompress) : file, 1 << 16);
        var length = file.CanSeek ? file.Length : 0;
        var upload = server.CallAsync<ImportSummary>(
            HttpMethod.Post,
            ImportRoutes.Route + query.Add("name", name),
            body,
            cancel
        );
        await Terminal.WithProgressAsync(Spectre.Console.Markup.Escape(name), async progress =>
        {
            while (await Task.WhenAny(upload, Task.Delay(ProgressPeriod, CancellationToken.None)) != upload)
            {
                progress(length > 0 && file.CanSeek ? (double)file.Position / length : 0);
            }

            progress(upload.IsCompletedSuccessfully ? 1 : 0);
        });
        return await upload;
    }

    /// <summary>Returns whether any value was rejected.</summary>
    private static bool Report(string file, ImportSummary summary)
    {
        var span =
            summary.Readings == 0
                ? ""
                : $" of {string.Join(", ", summary.Channels)}, from {Readable.Time(summary.From)} to {Readable.Time(summary.To)}";
        Console.WriteLine(
            string.Create(
                CultureInfo.InvariantCulture,
                $"{file} ({summary.Kind}): {summary.Readings:N0} readings{span}; {summary.Missing:N0} missing, {summary.Rejected:N0} rejected."
            )
        );
        summary
            .Errors.Take(ShownErrors)
            .ToList()
            .ForEach(error => Console.Error.WriteLine($"{file}:{error.Line}: {error.Reason}"));
        return summary.Rejected > 0;
    }

    // Azure's blobs may have no ending but their minute.
    [GeneratedRegex(
        @"^(?!(info|readme|licen[cs]e)\.txt$|\.)(.*\.(csv|tsv|txt|json|jsonl|ndjson)(\.gz)?|[0-9]+)$",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex DataFile();
}
