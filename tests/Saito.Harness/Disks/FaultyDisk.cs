using System.Runtime.InteropServices;
using System.Text;

namespace Saito.Harness.Disks;

/// <summary>
/// A volume in memory that real programs use through FUSE, and that promises no more than POSIX does: bytes are safe
/// once their file is synced, and a name once its folder is. Real file systems are kinder, which hides a missing sync.
/// </summary>
public sealed class FaultyDisk : IDisposable
{
    public const string Absent = "Mounting the faulty disk takes root on Linux, /dev/fuse and the right to mount.";

    private const int NoEntry = 2,
        IoError = 5,
        NoSpace = 28,
        NotImplemented = 38;
    private const int BlockBytes = 4096;
    private const long CacheSeconds = 3600;

    private readonly string _folder;
    private readonly Lock _gate = new();
    private readonly Node _root = new(1, Node.FolderBit | 0b111_000_000);
    private Dictionary<long, Node> _nodes;
    private FuseMount _mount;
    private long _lastId = 1;
    private TaskCompletionSource _halted = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private (long Steps, bool NamesOnly) _countdown;

    private FaultyDisk(string folder)
    {
        _folder = folder;
        _nodes = new() { [_root.Id] = _root };
        _mount = new FuseMount(folder, Answer);
    }

    public long SizeBytes { get; set; } = 8L << 30;

    /// <summary>Picks, by name, the files whose syncs fail and lose what they were to write.</summary>
    public Func<string, bool>? FailsToSync { get; set; }

    public long UsedBytes
    {
        get
        {
            lock (_gate)
            {
                return Tree("", _root).Sum(entry => entry.Node.Cached.Bytes.Length);
            }
        }
    }

    /// <summary>Null where this process may not mount.</summary>
    public static FaultyDisk? TryMount(string folder)
    {
        try
        {
            return OperatingSystem.IsLinux() ? new FaultyDisk(folder) : null;
        }
        catch (Exception error) when (Pipeline.Disk.IsFailure(error))
        {
            return null;
        }
    }

    /// <summary>Takes no change from the nth on, counting all or only those to names. The task ends then.</summary>
    public Task HaltAt(int step, bool namesOnly)
    {
        lock (_gate)
        {
            _countdown = (step, namesOnly);
            return _halted.Task;
        }
    }

    /// <summary>Goes on after a halt with nothing lost, as after a kill.</summary>
    public void Resume() => Remount(() => { });

    /// <summary>
    /// Keeps each unsynced sector, length and name with the given chance. No program may be using the disk.
    /// </summary>
    public void LosePower(Random random, double chance) =>
        Remount(() =>
        {
            foreach (var node in _nodes.Values)
            {
                node.Flush(() => random.NextDouble() < chance);
                node.ForgetCache();
            }

            _nodes = Tree("", _root).Select(entry => entry.Node).Distinct().ToDictionary(node => node.Id);
        });

    public void Dispose() => _mount.Dispose();

    private static IEnumerable<(string Name, Node Node)> Tree(string name, Node node) =>
        node.Cached.Names.SelectMany(child => Tree(child.Key, child.Value)).Prepend((name, node));

    private static int Put(BinaryWriter reply, params ReadOnlySpan<long> words)
    {
        reply.Write(MemoryMarshal.AsBytes(words));
        return 0;
    }

    private static int PutAttributes(BinaryWriter reply, Node node) =>
        Put(
            reply,
            node.Id,
            node.Cached.Bytes.Length,
            (node.Cached.Bytes.Length + 511) / 512,
            0,
            0,
            0,
            0,
            (long)node.Mode << 32,
            1,
            0,
            BlockBytes
        );

    private static int PutEntry(BinaryWriter reply, Node node) =>
        Put(reply, node.Id, 0, CacheSeconds, CacheSeconds, 0) + PutAttributes(reply, node);

    private static int PutName(BinaryWriter reply, Node folder, long after)
    {
        // In order of id, so that a listing survives the changes made while it is read.
        foreach (
            var (name, node) in folder
                .Cached.Names.Where(child => child.Value.Id > after)
                .OrderBy(child => child.Value.Id)
                .Take(12)
        )
        {
            var text = Encoding.UTF8.GetBytes(name);
            Put(reply, node.Id, node.Id, text.Length + ((long)(node.Mode >> 12) << 32));
            reply.Write([.. text, .. new byte[-text.Length & 7]]);
        }

        return 0;
    }

    private void Remount(Action meanwhile)
    {
        _mount.Dispose();
        meanwhile();
        _halted = new(TaskCreationOptions.RunContinuationsAsynchronously);
        _countdown = default;
        _mount = new FuseMount(_folder, Answer);
    }

    private int Answer(Request request, BinaryWriter reply)
    {
        lock (_gate)
        {
            var node = _nodes.GetValueOrDefault(request.Node, _root);
            switch (request.Call)
            {
                case Call.Lookup:
                    return node.Cached.Names.TryGetValue(request.Names(0)[0], out var child)
                        ? PutEntry(reply, child)
                        : NoEntry;
                case Call.GetAttributes:
                    return Put(reply, CacheSeconds, 0) + PutAttributes(reply, node);
                case Call.Open or Call.OpenFolder:
                    return Put(reply, 0, 0);
                case Call.Release or Call.ReleaseFolder:
                    return 0;
                case Call.Read:
                    var start = (int)Math.Min(request.Long(8), node.Cached.Bytes.Length);
                    reply.Write(
                        node.Cached.Bytes.GetBuffer(),
                        start,
                        (int)Math.Min(request.Int(16), node.Cached.Bytes.Length - start)
                    );
                    return 0;
                case Call.ReadFolder:
                    return PutName(reply, node, after: request.Long(8));
                case Call.StatVolume:
                    var free = Math.Max(0, SizeBytes - UsedBytes) / BlockBytes;
                    return Put(
                        reply,
                        SizeBytes / BlockBytes,
                        free,
                        free,
                        0,
                        0,
                        BlockBytes + (255L << 32),
                        BlockBytes,
                        0,
                        0,
                        0
                    );
                case Call.Write or Call.SetAttributes or Call.Sync:
                    return Halts(isNameChange: false) ? IoError : ChangeFile(request, reply, node);
                case Call.Create
                or Call.MakeFolder
                or Call.Rename
                or Call.Unlink
                or Call.RemoveFolder
                or Call.SyncFolder:
                    return Halts(isNameChange: true) ? IoError : ChangeFolder(request, reply, node);
                default:
                    return NotImplemented;
            }
        }
    }

    private bool Halts(bool isNameChange)
    {
        if ((isNameChange || !_countdown.NamesOnly) && --_countdown.Steps == 0)
        {
            _halted.SetResult();
        }

        return _halted.Task.IsCompleted;
    }

    private int ChangeFile(Request request, BinaryWriter reply, Node file)
    {
        const int SetsMode = 1,
            SetsLength = 8;
        switch (request.Call)
        {
            case Call.Write:
                var growth = request.Long(8) + request.Int(16) - file.Cached.Bytes.Length;
                if (growth > 0 && UsedBytes + growth > SizeBytes)
                {
                    return NoSpace;
                }

                file.Write(request.Long(8), [.. request.Body[40..]]);
                return Put(reply, request.Int(16));
            case Call.SetAttributes:
                file.Mode = (request.Int(0) & SetsMode) != 0 ? (uint)request.Int(68) : file.Mode;
                if ((request.Int(0) & SetsLength) != 0)
                {
                    file.Resize(request.Long(16));
                }

                return Put(reply, CacheSeconds, 0) + PutAttributes(reply, file);
            default:
                var fails =
                    FailsToSync is { } picks && Tree("", _root).Any(entry => entry.Node == file && picks(entry.Name));
                file.Flush(() => !fails);
                return fails ? IoError : 0;
        }
    }

    private int ChangeFolder(Request request, BinaryWriter reply, Node folder)
    {
        switch (request.Call)
        {
            case Call.Create or Call.MakeFolder:
                var (mode, name) =
                    request.Call == Call.Create
                        ? ((uint)request.Int(4), request.Names(16)[0])
                        : ((uint)request.Int(0) | Node.FolderBit, request.Names(8)[0]);
                var node = _nodes[++_lastId] = new Node(_lastId, mode);
                folder.ChangeNames(null, (name, node));
                return PutEntry(reply, node) + (node.IsFolder ? 0 : Put(reply, 0, 0));
            case Call.Rename:
                var names = request.Names(8);
                var target = _nodes[request.Long(0)];
                target.ChangeNames(target == folder ? names[0] : null, (names[1], folder.Cached.Names[names[0]]));
                if (target != folder)
                {
                    folder.ChangeNames(names[0], null);
                }

                return 0;
            case Call.Unlink or Call.RemoveFolder:
                folder.ChangeNames(request.Names(0)[0], null);
                return 0;
            default:
                folder.Flush(() => true);
                return 0;
        }
    }
}
