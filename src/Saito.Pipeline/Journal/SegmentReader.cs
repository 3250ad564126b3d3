using Microsoft.Win32.SafeHandles;

namespace Saito.Pipeline.Journal;

/// <summary>Reads the valid blocks of a segment in order, and steps over anything else.</summary>
internal sealed class SegmentReader(string folder, long number) : IDisposable
{
    private const int WindowBytes = 256 << 10;

    private readonly SafeFileHandle _file = File.OpenHandle(
        JournalFormat.SegmentPath(folder, number),
        share: FileShare.ReadWrite | FileShare.Delete
    );

    // A buffer of the file's bytes from _windowStart on.
    private byte[] _window = new byte[WindowBytes];
    private long _windowStart;
    private int _windowLength;
    private long _offset = JournalFormat.SegmentHeaderBytes;

    public long Number => number;

    /// <summary>
    /// Reads the next block that ends by <paramref name="limit"/>. Its records are valid until the next call.
    /// </summary>
    public bool TryRead(long limit, out JournalBlock block)
    {
        while (_offset < limit)
        {
            var header = Peek(JournalFormat.BlockHeaderBytes, limit);
            if (header.Length < JournalFormat.BlockHeaderBytes)
            {
                break;
            }

            var length = JournalFormat.ClaimedLength(header.Span);
            if (IsPlausible(length, limit))
            {
                var bytes = Peek(length, limit);
                if (bytes.Length >= length && JournalFormat.TryParseBlock(bytes[..length], number, _offset, out block))
                {
                    _offset += length;
                    return true;
                }
            }

            SkipToNextMarker(limit);
        }

        block = default;
        return false;
    }

    public void Dispose() => _file.Dispose();

    private bool IsPlausible(int blockLength, long limit)
    {
        var blockEnd = _offset + blockLength;
        if (blockLength == 0 || blockEnd > limit)
        {
            return false;
        }

        // A damaged length must not make the window grow beyond the size of the file.
        return blockLength <= _window.Length || blockEnd <= RandomAccess.GetLength(_file);
    }

    private void SkipToNextMarker(long limit)
    {
        var rest = Peek(JournalFormat.BlockHeaderBytes, limit).Span[1..];
        var distance = rest.IndexOf(JournalFormat.BlockMarker);
        if (distance < 0)
        {
            // A marker may begin in the window's last bytes, so those are looked at again.
            distance = rest.Length - JournalFormat.BlockMarker.Length;
        }

        _offset += 1 + distance;
    }

    /// <summary>
    /// The buffered bytes from the current offset on: at least <paramref name="wanted"/>, if the file has them.
    /// </summary>
    private ReadOnlyMemory<byte> Peek(int wanted, long limit)
    {
        if (_offset + wanted > _windowStart + _windowLength)
        {
            RefillWindow(wanted, limit);
        }

        var start = (int)(_offset - _windowStart);
        return _window.AsMemory(start.._windowLength);
    }

    private void RefillWindow(int wanted, long limit)
    {
        if (wanted > _window.Length)
        {
            _window = new byte[wanted];
        }

        var buffer = _window.AsSpan(0, (int)Math.Min(_window.Length, limit - _offset));
        _windowStart = _offset;
        _windowLength = 0;
        while (_windowLength < Math.Min(wanted, buffer.Length))
        {
            var read = RandomAccess.Read(_file, buffer[_windowLength..], _windowStart + _windowLength);
            if (read == 0)
            {
                return;
            }

            _windowLength += read;
        }
    }
}
