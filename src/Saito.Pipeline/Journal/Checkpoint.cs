using System.Buffers.Binary;

namespace Saito.Pipeline.Journal;

/// <summary>
/// The file that holds the number of the first item that is not yet in the database. It is seldom synced, because an
/// older number, or none, only means that more is replayed. It is locked, which keeps a second server out.
/// </summary>
internal sealed class Checkpoint : IDisposable
{
    // The number, and then its complement as a check against a torn write.
    private const int SizeBytes = 2 * sizeof(long);

    private readonly FileStream _file;

    public Checkpoint(string folder)
    {
        var path = Path.Combine(folder, "checkpoint");
        try
        {
            AtStart = Read(path);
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

    /// <summary>The number that the file held when it was opened, or null if it was missing or damaged.</summary>
    public long? AtStart { get; }

    public void Save(long item, bool sync)
    {
        Span<byte> bytes = stackalloc byte[SizeBytes];
        BinaryPrimitives.WriteInt64LittleEndian(bytes, item);
        BinaryPrimitives.WriteInt64LittleEndian(bytes[sizeof(long)..], ~item);
        RandomAccess.Write(_file.SafeFileHandle, bytes, 0);
        if (sync)
        {
            Disk.Sync(_file.SafeFileHandle);
        }
    }

    public void Dispose() => _file.Dispose();

    private static long? Read(string path)
    {
        var saved = File.Exists(path) ? File.ReadAllBytes(path) : [];
        if (saved.Length != SizeBytes)
        {
            return null;
        }

        var item = BitConverter.ToInt64(saved);
        var complement = BitConverter.ToInt64(saved, sizeof(long));
        return item == ~complement ? item : null;
    }
}
