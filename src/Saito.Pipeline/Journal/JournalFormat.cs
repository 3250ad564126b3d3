using System.Buffers.Binary;
using System.Globalization;
using System.IO.Hashing;

namespace Saito.Pipeline.Journal;

/// <summary>
/// One group commit. Items are numbered from the journal's start, and this frame holds those
/// from <see cref="First"/> up to <see cref="End"/>.
/// </summary>
internal readonly record struct JournalBlock(long First, int Count, ReadOnlyMemory<byte> Records)
{
    public long End => First + Count;
}

/// <summary>The bytes of a segment, as docs/formats.md describes them.</summary>
internal static class JournalFormat
{
    public const int Version = 1;
    public const int SegmentHeaderBytes = 16;
    public const int FrameHeaderBytes = 28;
    public const int MaxFrameBytes = 1 << 30;

    public static ReadOnlySpan<byte> FrameMarker => [0xF5, (byte)'S', (byte)'J', 0xFA];

    private static ReadOnlySpan<byte> SegmentMarker => "SAITOJNL"u8;

    public static string SegmentPath(string folder, long segment) =>
        Path.Combine(folder, segment.ToString("D16", CultureInfo.InvariantCulture) + ".journal");

    public static IEnumerable<long> Segments(string folder) =>
        Directory
            .EnumerateFiles(folder, "*.journal")
            .Select(path =>
                long.TryParse(Path.GetFileNameWithoutExtension(path), CultureInfo.InvariantCulture, out var number)
                    ? number
                    : 0
            )
            .Where(number => number > 0)
            .Order();

    public static byte[] SegmentHeader(int version = Version)
    {
        var header = new byte[SegmentHeaderBytes];
        SegmentMarker.CopyTo(header);
        BinaryPrimitives.WriteInt32LittleEndian(header.AsSpan(8), version);
        BinaryPrimitives.WriteInt32LittleEndian(header.AsSpan(12), ~version);
        return header;
    }

    /// <summary>Whether a header is whole and of a later format. A damaged header is not: the frames speak for themselves.</summary>
    public static bool IsNewer(ReadOnlySpan<byte> header) =>
        BinaryPrimitives.ReadInt32LittleEndian(header[8..]) is > Version and var version
        && header.SequenceEqual(SegmentHeader(version));

    /// <summary>Fills in the header at the start of <paramref name="frame"/>.</summary>
    public static void Seal(Span<byte> frame, long first, int count, long segment, long offset)
    {
        FrameMarker.CopyTo(frame);
        BinaryPrimitives.WriteInt32LittleEndian(frame[12..], frame.Length);
        BinaryPrimitives.WriteInt64LittleEndian(frame[16..], first);
        BinaryPrimitives.WriteInt32LittleEndian(frame[24..], count);
        BinaryPrimitives.WriteUInt64LittleEndian(frame[4..], Checksum(frame, segment, offset));
    }

    /// <summary>The length that a frame's header claims, or 0 if it is no header.</summary>
    public static int ClaimedLength(ReadOnlySpan<byte> header) =>
        header.Length >= FrameHeaderBytes
        && header.StartsWith(FrameMarker)
        && BinaryPrimitives.ReadInt32LittleEndian(header[12..])
            is >= FrameHeaderBytes
                and <= MaxFrameBytes
                and var length
            ? length
            : 0;

    public static bool TryOpen(ReadOnlyMemory<byte> bytes, long segment, long offset, out JournalBlock frame)
    {
        var span = bytes.Span;
        frame = new JournalBlock(
            BinaryPrimitives.ReadInt64LittleEndian(span[16..]),
            BinaryPrimitives.ReadInt32LittleEndian(span[24..]),
            bytes[FrameHeaderBytes..]
        );
        return BinaryPrimitives.ReadUInt64LittleEndian(span[4..]) == Checksum(span, segment, offset);
    }

    // Seeded by its place, a frame is valid nowhere else: not in stale disk blocks, nor quoted inside another frame.
    private static ulong Checksum(ReadOnlySpan<byte> frame, long segment, long offset) =>
        XxHash3.HashToUInt64(frame[12..], (segment << 32) + offset);
}
