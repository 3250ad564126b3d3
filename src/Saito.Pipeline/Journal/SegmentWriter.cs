namespace Saito.Pipeline.Journal;

/// <summary>The segment file that is being written.</summary>
internal sealed class SegmentWriter : IDisposable
{
    // Overwriting zeros changes no file metadata, so most syncs are one write to the drive instead of two.
    private static readonly ReadOnlyMemory<byte> Zeros = new byte[256 << 10];

    private readonly FileStream _file;
    private long _zeroedTo;

    public SegmentWriter(string folder, long number)
    {
        Number = number;
        _file = Disk.OpenToWrite(JournalFormat.SegmentPath(folder, number));
        try
        {
            Write(JournalFormat.SegmentHeader());
            Disk.SyncFolder(folder);
        }
        catch
        {
            _file.Dispose();
            throw;
        }
    }

    public long Number { get; }

    public long Length { get; private set; }

    /// <summary>Seals a frame and returns once it is on the drive.</summary>
    public void Commit(Span<byte> frame, long first, int count)
    {
        JournalFormat.Seal(frame, first, count, Number, Length);
        Write(frame);
    }

    public void Dispose() => _file.Dispose();

    private void Write(ReadOnlySpan<byte> bytes)
    {
        var handle = _file.SafeFileHandle;
        var end = Length + bytes.Length;
        RandomAccess.Write(handle, bytes, Length);
        if (end > _zeroedTo && bytes.Length < Zeros.Length / 2)
        {
            RandomAccess.Write(handle, Zeros.Span, end);
            _zeroedTo = end + Zeros.Length;
        }

        Disk.Sync(handle);
        Length = end;
    }
}
