using Saito.Pipeline.Devices;
using Saito.Pipeline.Journal;
using Saito.Pipeline.Payloads;
using Saito.Pipeline.Writing;

namespace Saito.Pipeline.Importing;

/// <summary>Reads a file into the journal, in constant memory. Its readings are old, so they raise no alerts.</summary>
public sealed class Importer(JournalWriter journal, ReadingWriter writer, DeviceDirectory directory, TimeProvider clock)
{
    /// <summary>
    /// Blocks until all of the file is on disk. If it stops with a question, the lines before may already be stored.
    /// Running it again is harmless.
    /// </summary>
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

    /// <summary>Reads the file with the reader that fits it, and returns what kind of file it was.</summary>
    private static string Read(FileText text, ImportRun run)
    {
        var head = text.Head.AsSpan().TrimStart();
        if (head.IsEmpty)
        {
            return "empty file";
        }

        EnsureText(head);
        if (head[0] == '{' || head.StartsWith("[{"))
        {
            return JsonLines.Read(text, run);
        }

        if (head[0] == '[' && head[1..].TrimStart().StartsWith("{"))
        {
            throw new QuestionException(
                "This is one JSON array. Put each of its items on a line, as \"jq -c .[]\" does."
            );
        }

        if (Tekscan.Recognises(head))
        {
            return Tekscan.Read(text, run);
        }

        if (Empatica.Recognises(run.Options.Name, text.Head))
        {
            return Empatica.Read(text, run);
        }

        return Table.Read(text, run);
    }

    private static void EnsureText(ReadOnlySpan<char> head)
    {
        if (head.StartsWith("Obj\u0001"))
        {
            throw new QuestionException("This is Avro. Set the encoding of the hub's storage route to JSON.");
        }

        if (head.Contains('\0'))
        {
            throw new QuestionException(
                "This is not text. Unpack it if it is an archive, or save it as CSV UTF-8 if it is a workbook."
            );
        }
    }
}
