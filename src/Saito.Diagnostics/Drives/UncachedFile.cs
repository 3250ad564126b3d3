using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;

namespace Saito.Diagnostics.Drives;

/// <summary>
/// A scratch file whose reads and writes go past the page cache. It is deleted as soon as it is open, so not even a
/// killed process leaves it behind.
/// </summary>
internal sealed partial class UncachedFile : IDisposable
{
    /// <summary>Offsets, lengths and addresses have to be multiples of the drive's sector.</summary>
    public const int Alignment = 4096;

    // FILE_FLAG_NO_BUFFERING on Windows.
    private const FileOptions NoBuffering = (FileOptions)0x20000000;

    // F_SETFL on Linux.
    private const int SetFlags = 4;

    private readonly List<SafeFileHandle> _handles = [];

    /// <param name="folder">Where to make it.</param>
    /// <param name="threads">Each gets a handle, as Windows serves one handle's requests in turn.</param>
    public UncachedFile(string folder, int threads)
    {
        var path = Path.Combine(folder, $"saito-probe-{Guid.NewGuid():N}.tmp");
        var options = OperatingSystem.IsWindows() ? NoBuffering : FileOptions.None;
        var share = FileShare.ReadWrite | FileShare.Delete;
        try
        {
            while (_handles.Count < threads)
            {
                var mode = _handles.Count == 0 ? FileMode.CreateNew : FileMode.Open;
                _handles.Add(File.OpenHandle(path, mode, FileAccess.ReadWrite, share, options));
            }
        }
        finally
        {
            if (_handles.Count > 0)
            {
                File.Delete(path);
            }
        }

        IsUncached = OperatingSystem.IsWindows() || (OperatingSystem.IsLinux() && _handles.TrueForAll(TryBypassCache));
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
        var address = Marshal.UnsafeAddrOfPinnedArrayElement(room, 0);
        var bytesToAlignedAddress = Alignment - (int)((nuint)address % Alignment);
        return new ArraySegment<byte>(room, bytesToAlignedAddress, length);
    }

    public void Dispose()
    {
        foreach (var handle in _handles)
        {
            handle.Dispose();
        }
    }

    private static bool TryBypassCache(SafeFileHandle handle) => Control(handle, SetFlags, Direct) == 0;

    [LibraryImport("libc", EntryPoint = "fcntl")]
    private static partial int Control(SafeFileHandle file, int command, int argument);
}
