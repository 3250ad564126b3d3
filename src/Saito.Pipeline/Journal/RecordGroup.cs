using System.Buffers;
using System.Runtime.InteropServices;

namespace Saito.Pipeline.Journal;

/// <summary>Records that will be written as one block and share one sync. A group is reused after each block.</summary>
internal sealed class RecordGroup
{
    private const int InitialBytes = 64 << 10;

    private readonly ArrayBufferWriter<byte> _bytes = new(InitialBytes);
    private TaskCompletionSource _synced = new(TaskCreationOptions.RunContinuationsAsynchronously);

    public RecordGroup() => _bytes.Advance(JournalFormat.BlockHeaderBytes);

    public int Items { get; private set; }

    public int SizeBytes => _bytes.WrittenCount;

    /// <summary>Room for the block's header, and then the records.</summary>
    public Span<byte> Block => MemoryMarshal.AsMemory(_bytes.WrittenMemory).Span;

    /// <summary>Ends once the records that are now in the group are on disk.</summary>
    public Task Synced => _synced.Task;

    public void Add(ReadOnlySpan<byte> record, int items)
    {
        _bytes.Write(record);
        Items += items;
    }

    /// <summary>Tells those who wait that the records are on disk, and empties the group.</summary>
    public void Complete()
    {
        _synced.SetResult();
        _synced = new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);
        Items = 0;
        _bytes.ResetWrittenCount();
        _bytes.Advance(JournalFormat.BlockHeaderBytes);
    }

    /// <summary>Tells those who wait that the records will never be on disk.</summary>
    public void Cancel() => _synced.SetCanceled();
}
