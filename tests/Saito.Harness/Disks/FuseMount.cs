using System.ComponentModel;
using System.Runtime.InteropServices;
using System.Text;

namespace Saito.Harness.Disks;

/// <summary>The opcodes of linux/fuse.h that Saito and SQLite need.</summary>
internal enum Call
{
    Lookup = 1,
    Forget = 2,
    GetAttributes = 3,
    SetAttributes = 4,
    MakeFolder = 9,
    Unlink = 10,
    RemoveFolder = 11,
    Rename = 12,
    Open = 14,
    Read = 15,
    Write = 16,
    StatVolume = 17,
    Release = 18,
    Sync = 20,
    Init = 26,
    OpenFolder = 27,
    ReadFolder = 28,
    ReleaseFolder = 29,
    SyncFolder = 30,
    Create = 35,
    Interrupt = 36,
    ForgetMany = 42,
}

/// <summary>A call from the kernel. Offsets count from the end of its header.</summary>
internal readonly record struct Request(Call Call, long Node, ArraySegment<byte> Body)
{
    public int Int(int offset) => BitConverter.ToInt32(Body[offset..]);

    public long Long(int offset) => BitConverter.ToInt64(Body[offset..]);

    public string[] Names(int offset) => Encoding.UTF8.GetString(Body[offset..]).Split('\0');
}

/// <summary>Mounts a file system that this process serves, one call at a time.</summary>
internal sealed partial class FuseMount : IDisposable
{
    private const int WriteBytes = 128 << 10;
    private const int RequestHeaderBytes = 40;
    private const int ReplyHeaderBytes = 16;
    private const int BigWrites = 1 << 5;
    private const int Detach = 2;

    private readonly FileStream _kernel = new(
        "/dev/fuse",
        FileMode.Open,
        FileAccess.ReadWrite,
        FileShare.ReadWrite,
        bufferSize: 0
    );
    private readonly string _folder;
    private readonly Task _serving;

    /// <param name="answer">Writes the reply to a call and returns 0, or returns an errno.</param>
    public FuseMount(string folder, Func<Request, BinaryWriter, int> answer)
    {
        _folder = folder;
        if (
            Mount(
                "saito-test",
                folder,
                "fuse",
                0,
                $"fd={_kernel.SafeFileHandle.DangerousGetHandle()},rootmode=40000,user_id=0,group_id=0"
            ) != 0
        )
        {
            var error = new Win32Exception(Marshal.GetLastPInvokeError());
            _kernel.Dispose();
            throw new IOException($"Cannot mount {folder}: {error.Message}");
        }

        _serving = Pipeline.DedicatedThread.Run(() => Serve(answer));
    }

    public void Dispose()
    {
        _ = Unmount(_folder, Detach);
        _serving.Wait(Wait.HangTimeout);
    }

    private void Serve(Func<Request, BinaryWriter, int> answer)
    {
        // Closing the device fails every waiting call, so a fault here cannot hang a program.
        using var kernel = _kernel;
        using var bytes = new MemoryStream();
        using var reply = new BinaryWriter(bytes);
        var buffer = new byte[2 * WriteBytes];
        nint length;
        while ((length = Read(kernel.SafeFileHandle, buffer, buffer.Length)) > 0)
        {
            var request = new Request(
                (Call)BitConverter.ToInt32(buffer, 4),
                BitConverter.ToInt64(buffer, 16),
                new(buffer, RequestHeaderBytes, (int)length - RequestHeaderBytes)
            );
            if (request.Call is Call.Forget or Call.ForgetMany or Call.Interrupt)
            {
                continue;
            }

            bytes.SetLength(bytes.Position = ReplyHeaderBytes);
            var error = request.Call == Call.Init ? AnswerInit(reply) : answer(request, reply);
            bytes.Position = 0;
            reply.Write((int)bytes.Length);
            reply.Write(-error);
            reply.Write(buffer, 8, 8);
            _ = Write(kernel.SafeFileHandle, bytes.GetBuffer(), (nint)bytes.Length);
        }
    }

    // Version 7.22. As it claims no locks, the kernel keeps them itself.
    private static int AnswerInit(BinaryWriter reply)
    {
        reply.Write(MemoryMarshal.AsBytes([7, 22, WriteBytes, BigWrites, 0, WriteBytes]));
        return 0;
    }

    [LibraryImport("libc", EntryPoint = "mount", SetLastError = true, StringMarshalling = StringMarshalling.Utf8)]
    private static partial int Mount(string source, string folder, string type, nuint flags, string options);

    [LibraryImport("libc", EntryPoint = "umount2", StringMarshalling = StringMarshalling.Utf8)]
    private static partial int Unmount(string folder, int flags);

    [LibraryImport("libc", EntryPoint = "read")]
    private static partial nint Read(SafeHandle file, [Out] byte[] bytes, nint length);

    [LibraryImport("libc", EntryPoint = "write")]
    private static partial nint Write(SafeHandle file, [In] byte[] bytes, nint length);
}
