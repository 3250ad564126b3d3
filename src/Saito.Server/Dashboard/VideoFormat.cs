using System.Buffers.Binary;

namespace Saito.Server.Dashboard;

/// <summary>
/// Tells a video from a file that only has the name of one. Whether its codec can be played is for a browser to say,
/// which the Plan page asks before it sends the file.
/// </summary>
internal static class VideoFormat
{
    private const int BoxHeaderBytes = 8;

    private static ReadOnlySpan<byte> WebMSignature => [0x1A, 0x45, 0xDF, 0xA3];

    public static bool IsWebM(Stream file)
    {
        Span<byte> start = stackalloc byte[WebMSignature.Length];
        file.ReadAtLeast(start, start.Length, throwOnEndOfStream: false);
        return start.SequenceEqual(WebMSignature);
    }

    /// <summary>An MP4 file is a row of boxes, each led by its size and type. The "moov" box is its index.</summary>
    public static bool IsWholeMp4(Stream file)
    {
        Span<byte> header = stackalloc byte[2 * BoxHeaderBytes];
        var hasIndex = false;
        var position = 0L;
        while (file.Length - position >= BoxHeaderBytes)
        {
            file.Position = position;
            file.ReadAtLeast(header, header.Length, throwOnEndOfStream: false);
            var bytesLeft = file.Length - position;
            var size = BinaryPrimitives.ReadUInt32BigEndian(header) switch
            {
                0 => bytesLeft,
                1 => BinaryPrimitives.ReadInt64BigEndian(header[BoxHeaderBytes..]),
                var shortSize => shortSize,
            };
            if (size < BoxHeaderBytes || size > bytesLeft)
            {
                return false;
            }

            hasIndex |= header[4..BoxHeaderBytes].SequenceEqual("moov"u8);
            position += size;
        }

        return hasIndex;
    }
}
