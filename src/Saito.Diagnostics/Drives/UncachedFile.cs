using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;

namespace Saito.Diagnostics.Drives;

/// <summary>A scratch file whose reads and writes go past the page cache. It loses its name at once, so not even a kill leaves it behind.</summary>
internal sealed partial class UncachedFile : IDisposable
{
    /// <summary>Offsets, lengths and addresses have to be multiples of the drive's sector.</summary>
    public const int Alignment = 4096;

    private const FileOptions NoBuffering = (FileOptions)0x20000000;
    private const int SetFlags = 4;

    private readonly List<SafeFileHandle> _handles = [];

    /// <param name="folder">Where to make it.</param>
    /// <param name="threads">Each gets a handle, as Windows serves one handle's requests in turn.</param>
    public UncachedFile(string folder, int threads)
    {
        var path = Path.Combine(folder, $"saito-probe-{Guid.NewGuid():N}.tmp");
        try
        {
            while (_handles.Count < threads)
            {
                var mode = _handles.Count == 0 ? FileMode.CreateNew : FileMode.Open;
                _handles.Add(
                    File.OpenHandle(
                        path,
                        mode,
                        FileAccess.ReadWrite,
                        FileShare.ReadWrite | FileShare.Delete,
                        OperatingSystem.IsWindows() ? NoBuffering : FileOptions.None
                    )
                );
            }
        }
        finally
        {
            if (_handles.Count > 0)
            {
                File.Delete(path);
            }
        }

        IsUncached =
            OperatingSystem.IsWindows()
            || (OperatingSystem.IsLinux() && _handles.TrueForAll(handle => Control(handle, SetFlags, Direct) == 0));
    }

    /// <summary>False where the system or the file system cannot do without the cache.</summary>
    public bool IsUncached { get; }

    // O_DIRECT.
    private static int Direct =>
        RuntimeInformation.ProcessArchitecture is Architecture.Arm or Architecture.Arm64 ? 0x10000 : 0x4000;

    public SafeFileHandle this[int thread] => _handles[thread];

    /// <summary>Random bytes, which no drive or file system can compress.</summary>
    public static ArraySegment<byte> NewBuffer(int length)
    {
        var room = GC.AllocateUninitializedArray<byte>(length + Alignment, pinned: true);
        Random.Shared.NextBytes(room);
        return new(room, (int)(-Marshal.UnsafeAddrOfPinnedArrayElement(room, 0) & (Alignment - 1)), length);
    }

    public void Dispose() => _handles.ForEach(handle => handle.Dispose());

    [LibraryImport("libc", EntryPoint = "fcntl")]
    private static partial int Control(SafeFileHandle file, int command, int argument);
}
