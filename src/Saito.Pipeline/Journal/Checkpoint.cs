using System.Buffers.Binary;

namespace Saito.Pipeline.Journal;

/// <summary>
/// The number of the first item that is not yet in the database. It is seldom synced: an older number,
/// or none, only means that more is replayed. Its lock keeps a second server out of the folder.
/// </summary>
internal sealed class Checkpoint : IDisposable
{
    private const int SizeBytes = 16;

    private readonly FileStream _file;

    public Checkpoint(string folder)
    {
        var path = Path.Combine(folder, "checkpoint");
        try
        {
            var saved = File.Exists(path) ? File.ReadAllBytes(path) : [];
            if (saved.Length == SizeBytes && BitConverter.ToInt64(saved) == ~BitConverter.ToInt64(saved, 8))
            {
                AtStart = BitConverter.ToInt64(saved);
            }

            _file = Disk.OpenToWrite(path, FileMode.OpenOrCreate, FileShare.None);
        }
        catch (IOException error) when (File.Exists(path))
        {
            throw new IOException(
                $"Another Saito server is using {folder}. Stop it, or give this one its own --data.",
                error
            );
        }
    }

    public long? AtStart { get; }

    public void Save(long item, bool sync)
    {
        Span<byte> bytes = stackalloc byte[SizeBytes];
        BinaryPrimitives.WriteInt64LittleEndian(bytes, item);
        BinaryPrimitives.WriteInt64LittleEndian(bytes[8..], ~item);
        RandomAccess.Write(_file.SafeFileHandle, bytes, 0);
        if (sync)
        {
            Disk.Sync(_file.SafeFileHandle);
        }
    }

    public void Dispose() => _file.Dispose();
}
