namespace Saito.Pipeline.Journal;

/// <summary>The segment file that is being written.</summary>
internal sealed class SegmentWriter : IDisposable
{
    // The file is extended with zeros ahead of its blocks. Overwriting them changes no file metadata, so most syncs
    // are one write to the drive instead of two.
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

    /// <summary>Completes a block's header, writes the block and returns once it is on the drive.</summary>
    public void Commit(Span<byte> block, long firstItem, int itemCount)
    {
        JournalFormat.WriteBlockHeader(block, firstItem, itemCount, Number, Length);
        Write(block);
    }

    public void Dispose() => _file.Dispose();

    private void Write(ReadOnlySpan<byte> bytes)
    {
        var handle = _file.SafeFileHandle;
        var end = Length + bytes.Length;
        RandomAccess.Write(handle, bytes, Length);

        // A large block would use up the zeros at once, so they would only double the writing.
        var isSmall = bytes.Length < Zeros.Length / 2;
        if (end > _zeroedTo && isSmall)
        {
            RandomAccess.Write(handle, Zeros.Span, end);
            _zeroedTo = end + Zeros.Length;
        }

        Disk.Sync(handle);
        Length = end;
    }
}
