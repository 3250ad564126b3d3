using Microsoft.Win32.SafeHandles;

namespace Saito.Pipeline.Journal;

/// <summary>Reads the valid frames of a segment in order, and steps over anything else.</summary>
internal sealed class SegmentReader(string folder, long number) : IDisposable
{
    private const int WindowBytes = 256 << 10;

    private readonly SafeFileHandle _file = File.OpenHandle(
        JournalFormat.SegmentPath(folder, number),
        share: FileShare.ReadWrite | FileShare.Delete
    );
    private byte[] _window = new byte[WindowBytes];
    private long _windowStart;
    private int _windowLength;
    private long _offset = JournalFormat.SegmentHeaderBytes;

    public long Number => number;

    /// <summary>Reads the next frame that ends by <paramref name="limit"/>. Its records last until the next call.</summary>
    public bool TryRead(long limit, out JournalBlock frame)
    {
        while (_offset < limit)
        {
            var header = Bytes(JournalFormat.FrameHeaderBytes, limit);
            if (header.Length < JournalFormat.FrameHeaderBytes)
            {
                break;
            }

            var length = JournalFormat.ClaimedLength(header.Span);
            if (
                length > 0
                && _offset + length <= limit
                && (length <= _window.Length || _offset + length <= RandomAccess.GetLength(_file))
                && Bytes(length, limit) is var bytes
                && bytes.Length >= length
                && JournalFormat.TryOpen(bytes[..length], number, _offset, out frame)
            )
            {
                _offset += length;
                return true;
            }

            var rest = Bytes(JournalFormat.FrameHeaderBytes, limit).Span[1..];
            var marker = rest.IndexOf(JournalFormat.FrameMarker);
            _offset += 1 + (marker >= 0 ? marker : rest.Length - JournalFormat.FrameMarker.Length);
        }

        frame = default;
        return false;
    }

    public void Dispose() => _file.Dispose();

    /// <summary>What is known of the file from the current offset on: at least <paramref name="wanted"/> bytes, if it has them.</summary>
    private ReadOnlyMemory<byte> Bytes(int wanted, long limit)
    {
        if (_offset + wanted > _windowStart + _windowLength)
        {
            if (wanted > _window.Length)
            {
                _window = new byte[wanted];
            }

            var room = _window.AsSpan(0, (int)Math.Min(_window.Length, limit - _offset));
            (_windowStart, _windowLength) = (_offset, 0);
            while (
                _windowLength < Math.Min(wanted, room.Length)
                && RandomAccess.Read(_file, room[_windowLength..], _offset + _windowLength) is > 0 and var read
            )
            {
                _windowLength += read;
            }
        }

        return _window.AsMemory((int)(_offset - _windowStart).._windowLength);
    }
}
