namespace Saito.Harness.Disks;

/// <summary>A file or a folder: what programs see, what is on the drive, and the changes that lie between the two.</summary>
internal sealed class Node(long id, uint mode)
{
    public const uint FolderBit = 0x4000;

    private const int SectorBytes = 512;

    private readonly List<Action<Content, Func<bool>>> _unsynced = [];
    private readonly Content _onDrive = new();

    public long Id => id;

    public uint Mode { get; set; } = mode;

    public bool IsFolder => (Mode & FolderBit) != 0;

    public Content Seen { get; private set; } = new();

    /// <summary>Each sector may reach the drive or not, whatever the others do.</summary>
    public void Write(long offset, byte[] bytes) =>
        Change(
            (content, lands) =>
            {
                for (int start = 0, length; start < bytes.Length; start += length)
                {
                    length = Math.Min(bytes.Length - start, SectorBytes - (int)((offset + start) % SectorBytes));
                    if (lands())
                    {
                        content.Bytes.Position = offset + start;
                        content.Bytes.Write(bytes, start, length);
                    }
                }
            }
        );

    public void Resize(long length) =>
        Change((content, lands) => content.Bytes.SetLength(lands() ? length : content.Bytes.Length));

    /// <summary>Takes a name away, gives one, or does both at once.</summary>
    public void Name(string? gone, (string Name, Node Node)? given) =>
        Change(
            (content, lands) =>
            {
                if (lands())
                {
                    content.Names.Remove(gone ?? "");
                    if (given is var (name, node))
                    {
                        content.Names[name] = node;
                    }
                }
            }
        );

    /// <summary>Ends the wait of the unsynced changes. Those that do not land are still seen, as after a failed sync on Linux.</summary>
    public void Flush(Func<bool> lands)
    {
        _unsynced.ForEach(change => change(_onDrive, lands));
        _unsynced.Clear();
    }

    public void ForgetCache()
    {
        Seen = new Content { Names = new(_onDrive.Names) };
        _onDrive.Bytes.WriteTo(Seen.Bytes);
    }

    private void Change(Action<Content, Func<bool>> change)
    {
        change(Seen, () => true);
        _unsynced.Add(change);
    }

    internal sealed record Content
    {
        public MemoryStream Bytes { get; } = new();

        public Dictionary<string, Node> Names { get; init; } = [];
    }
}
