using System.Globalization;
using CsvHelper;
using CsvHelper.Configuration;
using Saito.Pipeline.Payloads;
using Saito.Pipeline.Records;

namespace Saito.Pipeline.Importing;

/// <summary>A text that can be read only once, whose beginning can be studied first, and whose lines are bounded.</summary>
internal sealed class FileText : TextReader
{
    private const int HeadLength = 128 << 10;

    private readonly TextReader _rest;
    private ReadOnlyMemory<char> _buffered;
    private readonly char[] _buffer = new char[HeadLength];
    private long _handedOut;
    private long _rowStart;

    public FileText(TextReader text)
    {
        _rest = text;
        _buffered = _buffer.AsMemory(0, text.ReadBlock(_buffer));
        var start = _buffered.Span;
        Head = start[
            ..(start.Length == HeadLength && start.LastIndexOfAny('\n', '\r') is > 0 and var end ? end : start.Length)
        ]
            .ToString();
    }

    /// <summary>The first lines.</summary>
    public string Head { get; }

    /// <summary>The rows that are not empty, with their line numbers and without the space around their cells.</summary>
    public static IEnumerable<(int Line, string[] Cells)> Rows(TextReader text, string delimiter)
    {
        var layout = new CsvConfiguration(CultureInfo.InvariantCulture)
        {
            Delimiter = delimiter,
            BadDataFound = null,
            IgnoreBlankLines = false,
            TrimOptions = TrimOptions.Trim,
        };
        using var csv = new CsvParser(text, layout, leaveOpen: true);
        while (csv.Read())
        {
            (text as FileText)?.EndRow(csv);
            var cells = csv.Record!;
            for (var index = 0; index < cells.Length; index++)
            {
                cells[index] = cells[index].Trim();
            }

            if (Array.Exists(cells, cell => cell.Length > 0))
            {
                yield return (csv.RawRow, cells);
            }
        }
    }

    public override int Peek() => Fill() ? _buffered.Span[0] : -1;

    public override int Read()
    {
        Span<char> one = stackalloc char[1];
        return Read(one) == 1 ? one[0] : -1;
    }

    public override int Read(char[] buffer, int index, int count) => Read(buffer.AsSpan(index, count));

    public override int Read(Span<char> buffer)
    {
        // The parser asks for more only in the middle of a row, which quotes can make far longer than any line.
        CheckLength(_handedOut - _rowStart - "\r\n".Length);
        var count = Fill() ? Math.Min(buffer.Length, _buffered.Length) : 0;
        _buffered.Span[..count].CopyTo(buffer);
        _buffered = _buffered[count..];
        _handedOut += count;
        return count;
    }

    /// <summary>Reads up to a line feed. The base class would go character by character.</summary>
    public override string? ReadLine()
    {
        string? line = null;
        for (var end = -1; end < 0 && Fill(); )
        {
            end = _buffered.Span.IndexOf('\n');
            line = string.Concat(line, end < 0 ? _buffered.Span : _buffered.Span[..end]);
            _buffered = end < 0 ? default : _buffered[(end + 1)..];
            CheckLength(line.Length - (line.EndsWith('\r') ? 1 : 0));
        }

        return line;
    }

    protected override void Dispose(bool disposing)
    {
        _rest.Dispose();
        base.Dispose(disposing);
    }

    private static void CheckLength(long length)
    {
        if (length > Limits.PacketBytes)
        {
            throw new QuestionException(
                $"The next line has more than {Limits.PacketBytes} characters, or a quote in it does not close. Put one row or message on each line."
            );
        }
    }

    private void EndRow(CsvParser csv)
    {
        CheckLength(csv.CharCount - _rowStart > Limits.PacketBytes ? csv.RawRecord.AsSpan().TrimEnd("\r\n").Length : 0);
        _rowStart = csv.CharCount;
    }

    private bool Fill()
    {
        if (_buffered.IsEmpty)
        {
            _buffered = _buffer.AsMemory(0, _rest.Read(_buffer));
        }

        return !_buffered.IsEmpty;
    }
}
