using System.Buffers;
using System.Buffers.Text;

namespace Saito.Pipeline.Export;

/// <summary>Appends the pieces of one row to a buffer that is known to be large enough.</summary>
internal ref struct RowCursor(Span<byte> buffer)
{
    private readonly Span<byte> _buffer = buffer;

    public int Length { get; private set; }

    public void Put(scoped ReadOnlySpan<byte> text)
    {
        text.CopyTo(_buffer[Length..]);
        Length += text.Length;
    }

    /// <summary>Appends the shortest text that reads back as the same double.</summary>
    public void Put(double value)
    {
        int written;
        if (value == 0 && double.IsNegative(value))
        {
            // Some parsers read "-0" as an integer, and lose its sign.
            Utf8Formatter.TryFormat(value, _buffer[Length..], out written, new StandardFormat('F', 1));
        }
        else if ((int)value == value)
        {
            // The text is the same as the double's, and is much faster to make.
            Utf8Formatter.TryFormat((int)value, _buffer[Length..], out written);
        }
        else
        {
            Utf8Formatter.TryFormat(value, _buffer[Length..], out written);
        }

        Length += written;
    }
}
