using System.CommandLine;
using System.Globalization;
using System.IO.Compression;
using System.Text.RegularExpressions;
using Saito.Pipeline;
using Saito.Pipeline.Importing;
using Saito.Server.Api;
using Saito.Server.Client;
using Saito.Server.Configuration;

namespace Saito.Server.Commands;

internal static partial class ImportCommand
{
    private const int MaxErrorsShown = 20;
    private const int UploadBufferBytes = 64 << 10;
    private const int FailedExitCode = 1;
    private const int RejectedValuesExitCode = 2;
    private static readonly TimeSpan ProgressInterval = TimeSpan.FromMilliseconds(100);

    private static readonly Argument<string[]> Paths = new("paths")
    {
        Description = "Files, or folders of them.",
        Arity = ArgumentArity.OneOrMore,
    };
    private static readonly Option<string[]> Columns = SettingOptions.Of<string[]>(
        "--column",
        "OLD=NEW",
        "Read a column under another heading, such as \"T1=skin_temp[F]\", or leave it out with \"T1=\". Repeatable."
    );

    // Options that say what a file leaves open, by the name of their query parameter.
    private static readonly Dictionary<string, Option<string>> FileOptions = new()
    {
        ["device"] = SettingOptions.Of<string>("--device", "NAME", "The device of the rows that name none."),
        ["timeZone"] = SettingOptions.Of<string>(
            "--time-zone",
            "ZONE",
            "The zone of the times that name none, such as America/Los_Angeles."
        ),
        ["start"] = SettingOptions.Of<string>(
            "--start",
            "TIME",
            "When the recording began, if its times count from then."
        ),
        ["dates"] = SettingOptions.Of<string>(
            "--dates",
            "dmy|mdy",
            "Whether the day or the month comes first in 01/02/2027."
        ),
        ["decimal"] = SettingOptions.Of<string>(
            "--decimal",
            "point|comma",
            "The file's decimal mark, if its numbers leave that open."
        ),
    };

    public static Command Create()
    {
        var command = new Command("import", "Load recordings into a running server.")
        {
            Paths,
            SettingOptions.Data,
            SettingOptions.Config,
            Columns,
        };
        foreach (var option in FileOptions.Values)
        {
            command.Add(option);
        }

        command.SetAction(RunAsync);
        return command;
    }

    private static async Task<int> RunAsync(ParseResult parsed, CancellationToken cancel)
    {
        var files = parsed.GetRequiredValue(Paths).SelectMany(FilesIn).ToList();
        using var server = ServerClient.For(parsed);
        var query = QueryOf(parsed);
        var anyFileFailed = false;
        var anyValueRejected = false;
        foreach (var file in files)
        {
            try
            {
                var summary = await UploadAsync(server, file, query, cancel);
                PrintSummary(file, summary);
                anyValueRejected |= summary.Rejected > 0;
            }
            catch (Exception error) when (error is UserException or InvalidDataException || Disk.IsFailure(error))
            {
                anyFileFailed = true;
                await Console.Error.WriteLineAsync($"saito: {file}: {error.Message}");
            }
        }

        if (anyFileFailed)
        {
            return FailedExitCode;
        }

        return anyValueRejected ? RejectedValuesExitCode : 0;
    }

    private static QueryString QueryOf(ParseResult parsed)
    {
        var parameters = FileOptions.ToDictionary(option => option.Key, option => parsed.GetValue(option.Value));
        var query = QueryString.Create(parameters);
        foreach (var column in parsed.GetValue(Columns) ?? [])
        {
            query = query.Add("column", column);
        }

        return query;
    }

    private static List<string> FilesIn(string path)
    {
        if (File.Exists(path))
        {
            return [path];
        }

        if (!Directory.Exists(path))
        {
            throw new UserException($"There is no file or folder {path}.");
        }

        var files = Directory
            .EnumerateFiles(path, "*", SearchOption.AllDirectories)
            .Where(file => DataFile().IsMatch(Path.GetFileName(file)))
            .Order(StringComparer.Ordinal)
            .ToList();
        if (files.Count == 0)
        {
            throw new UserException($"{path} holds no .csv, .tsv, .txt, .json or .jsonl files.");
        }

        return files;
    }

    private static async Task<ImportSummary> UploadAsync(
        ServerClient server,
        string path,
        QueryString query,
        CancellationToken cancel
    )
    {
        await using var file = new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite);
        var isCompressed = path.EndsWith(".gz", StringComparison.OrdinalIgnoreCase);
        var name = isCompressed ? Path.GetFileNameWithoutExtension(path) : Path.GetFileName(path);
        Stream content = isCompressed ? new GZipStream(file, CompressionMode.Decompress) : file;
        using var body = new StreamContent(content, UploadBufferBytes);
        var length = file.CanSeek ? file.Length : 0;
        var upload = server.CallAsync<ImportSummary>(
            HttpMethod.Post,
            ImportRoutes.Route + query.Add("name", name),
            body,
            cancel
        );
        await Terminal.WithProgressAsync(Spectre.Console.Markup.Escape(name), async progress =>
        {
            while (await Task.WhenAny(upload, Task.Delay(ProgressInterval, CancellationToken.None)) != upload)
            {
                progress(length > 0 && file.CanSeek ? (double)file.Position / length : 0);
            }

            progress(upload.IsCompletedSuccessfully ? 1 : 0);
        });
        return await upload;
    }

    private static void PrintSummary(string file, ImportSummary summary)
    {
        var channels = string.Join(", ", summary.Channels);
        var details =
            summary.Readings == 0
                ? ""
                : $" of {channels}, from {Readable.Time(summary.From)} to {Readable.Time(summary.To)}";
        Console.WriteLine(
            string.Create(
                CultureInfo.InvariantCulture,
                $"{file} ({summary.Kind}): {summary.Readings:N0} readings{details}; "
                    + $"{summary.Missing:N0} missing, {summary.Rejected:N0} rejected."
            )
        );
        foreach (var error in summary.Errors.Take(MaxErrorsShown))
        {
            Console.Error.WriteLine($"{file}:{error.Line}: {error.Reason}");
        }
    }

    // Data files by their extension, but not hidden files or a data set's notes. Azure names a blob by its minute
    // alone, so a name of digits counts too.
    [GeneratedRegex(
        @"^(?!(info|readme|licen[cs]e)\.txt$|\.)(.*\.(csv|tsv|txt|json|jsonl|ndjson)(\.gz)?|[0-9]+)$",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex DataFile();
}
