namespace Saito.Harness.Disks;

/// <summary>
/// A file or a folder: what programs see, what is on the drive, and the changes that lie between the two.
/// </summary>
internal sealed class Node(long id, uint mode)
{
    public const uint FolderBit = 0x4000;

    private const int SectorBytes = 512;

    private readonly List<Action<Content, Func<bool>>> _unsynced = [];
    private readonly Content _onDrive = new();

    public long Id => id;

    public uint Mode { get; set; } = mode;

    public bool IsFolder => (Mode & FolderBit) != 0;

    public Content Cached { get; private set; } = new();

    /// <summary>Each sector may reach the drive or not, whatever the others do.</summary>
    public void Write(long offset, byte[] bytes) =>
        Change(
            (content, reachesDrive) =>
            {
                for (int start = 0, length; start < bytes.Length; start += length)
                {
                    length = Math.Min(bytes.Length - start, SectorBytes - (int)((offset + start) % SectorBytes));
                    if (reachesDrive())
                    {
                        content.Bytes.Position = offset + start;
                        content.Bytes.Write(bytes, start, length);
                    }
                }
            }
        );

    public void Resize(long length) =>
        Change((content, reachesDrive) => content.Bytes.SetLength(reachesDrive() ? length : content.Bytes.Length));

    /// <summary>Removes a name, adds one, or does both at once.</summary>
    public void ChangeNames(string? removed, (string Name, Node Node)? added) =>
        Change(
            (content, reachesDrive) =>
            {
                if (reachesDrive())
                {
                    content.Names.Remove(removed ?? "");
                    if (added is var (name, node))
                    {
                        content.Names[name] = node;
                    }
                }
            }
        );

    /// <summary>
    /// Writes the unsynced changes. Those that miss the drive stay in the cache, as after a failed sync on Linux.
    /// </summary>
    public void Flush(Func<bool> reachesDrive)
    {
        _unsynced.ForEach(change => change(_onDrive, reachesDrive));
        _unsynced.Clear();
    }

    public void ForgetCache()
    {
        Cached = new Content { Names = new(_onDrive.Names) };
        _onDrive.Bytes.WriteTo(Cached.Bytes);
    }

    private void Change(Action<Content, Func<bool>> change)
    {
        change(Cached, () => true);
        _unsynced.Add(change);
    }

    internal sealed record Content
    {
        public MemoryStream Bytes { get; } = new();

        public Dictionary<string, Node> Names { get; init; } = [];
    }
}
