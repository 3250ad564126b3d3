using Saito.Pipeline.Devices;
using Saito.Pipeline.Journal;
using Saito.Pipeline.Payloads;
using Saito.Pipeline.Writing;

namespace Saito.Pipeline.Importing;

/// <summary>Reads a file into the journal, in constant memory. Its readings are history, so no watcher sees them.</summary>
public sealed class Importer(JournalWriter journal, ReadingWriter writer, DeviceDirectory directory, TimeProvider clock)
{
    /// <summary>Blocks until all of the file is on disk. After a question, the lines before it may be stored, and running it again is harmless.</summary>
    /// <exception cref="QuestionException">The file cannot be read, or not without a guess.</exception>
    public ImportSummary Run(Stream file, ImportOptions options, CancellationToken cancel)
    {
        using var text = new FileText(new StreamReader(file, bufferSize: 1 << 16, leaveOpen: true));
        var run = new ImportRun(journal, writer, directory, clock, options, cancel);
        try
        {
            return run.Finish(Read(text, run));
        }
        catch (QuestionException error) when (run.Line > 0)
        {
            throw new QuestionException($"Line {run.Line}: {error.Message}");
        }
    }

    private static string Read(FileText text, ImportRun run)
    {
        var head = text.Head.AsSpan().TrimStart();
        return head.IsEmpty ? "empty file"
            : head.StartsWith("Obj\u0001")
                ? throw new QuestionException("This is Avro. Set the encoding of the hub's storage route to JSON.")
            : head.Contains('\0')
                ? throw new QuestionException(
                    "This is not text. Unpack it if it is an archive, or save it as CSV UTF-8 if it is a workbook."
                )
            : head[0] == '{' || head.StartsWith("[{") ? JsonLines.Read(text, run)
            : head[0] == '[' && head[1..].TrimStart().StartsWith("{")
                ? throw new QuestionException(
                    "This is one JSON array. Put each of its items on a line, as \"jq -c .[]\" does."
                )
            : Tekscan.Recognises(head) ? Tekscan.Read(text, run)
            : Empatica.Recognises(run.Options.Name, text.Head) ? Empatica.Read(text, run)
            : Table.Read(text, run);
    }
}
