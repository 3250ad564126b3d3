using System.Buffers.Binary;
using System.Globalization;
using System.IO.Hashing;

namespace Saito.Pipeline.Journal;

/// <summary>The names and bytes of the journal's segment files, as docs/formats.md describes them.</summary>
internal static class JournalFormat
{
    public const int Version = 1;
    public const int SegmentHeaderBytes = 16;
    public const int BlockHeaderBytes = 28;
    public const int MaxBlockBytes = 1 << 30;

    // Offsets in a segment's header.
    private const int VersionOffset = 8;
    private const int VersionComplementOffset = 12;

    // Offsets in a block's header.
    private const int ChecksumOffset = 4;
    private const int LengthOffset = 12;
    private const int FirstItemOffset = 16;
    private const int ItemCountOffset = 24;

    public static ReadOnlySpan<byte> BlockMarker => [0xF5, (byte)'S', (byte)'J', 0xFA];

    private static ReadOnlySpan<byte> SegmentMarker => "SAITOJNL"u8;

    public static string SegmentPath(string folder, long segment) =>
        Path.Combine(folder, segment.ToString("D16", CultureInfo.InvariantCulture) + ".journal");

    /// <summary>The numbers of the segments in a folder, oldest first.</summary>
    public static IEnumerable<long> Segments(string folder)
    {
        var numbers = new List<long>();
        foreach (var path in Directory.EnumerateFiles(folder, "*.journal"))
        {
            var name = Path.GetFileNameWithoutExtension(path);
            if (long.TryParse(name, CultureInfo.InvariantCulture, out var number) && number > 0)
            {
                numbers.Add(number);
            }
        }

        numbers.Sort();
        return numbers;
    }

    public static byte[] SegmentHeader(int version = Version)
    {
        var header = new byte[SegmentHeaderBytes];
        SegmentMarker.CopyTo(header);
        BinaryPrimitives.WriteInt32LittleEndian(header.AsSpan(VersionOffset), version);
        BinaryPrimitives.WriteInt32LittleEndian(header.AsSpan(VersionComplementOffset), ~version);
        return header;
    }

    /// <summary>
    /// Whether a segment's header is intact and names a later format. A segment with a damaged header is still read,
    /// because each block has its own checksum.
    /// </summary>
    public static bool IsNewer(ReadOnlySpan<byte> header)
    {
        var version = BinaryPrimitives.ReadInt32LittleEndian(header[VersionOffset..]);
        return version > Version && header.SequenceEqual(SegmentHeader(version));
    }

    /// <summary>Fills in the header, for which room was left at the start of <paramref name="block"/>.</summary>
    public static void WriteBlockHeader(Span<byte> block, long firstItem, int itemCount, long segment, long offset)
    {
        BlockMarker.CopyTo(block);
        BinaryPrimitives.WriteInt32LittleEndian(block[LengthOffset..], block.Length);
        BinaryPrimitives.WriteInt64LittleEndian(block[FirstItemOffset..], firstItem);
        BinaryPrimitives.WriteInt32LittleEndian(block[ItemCountOffset..], itemCount);
        BinaryPrimitives.WriteUInt64LittleEndian(block[ChecksumOffset..], Checksum(block, segment, offset));
    }

    /// <summary>The length that a block's header claims, or 0 if these bytes are not a block's header.</summary>
    public static int ClaimedLength(ReadOnlySpan<byte> header)
    {
        if (header.Length < BlockHeaderBytes || !header.StartsWith(BlockMarker))
        {
            return 0;
        }

        var length = BinaryPrimitives.ReadInt32LittleEndian(header[LengthOffset..]);
        return length is >= BlockHeaderBytes and <= MaxBlockBytes ? length : 0;
    }

    /// <summary>Parses a block that was found at this segment and offset. False if its checksum is wrong.</summary>
    public static bool TryParseBlock(ReadOnlyMemory<byte> bytes, long segment, long offset, out JournalBlock block)
    {
        var span = bytes.Span;
        var firstItem = BinaryPrimitives.ReadInt64LittleEndian(span[FirstItemOffset..]);
        var itemCount = BinaryPrimitives.ReadInt32LittleEndian(span[ItemCountOffset..]);
        var savedChecksum = BinaryPrimitives.ReadUInt64LittleEndian(span[ChecksumOffset..]);
        block = new JournalBlock(firstItem, itemCount, bytes[BlockHeaderBytes..]);
        return savedChecksum == Checksum(span, segment, offset);
    }

    // The seed is the block's position, so a copy of the block is invalid anywhere else, such as in stale disk sectors
    // or inside a payload.
    private static ulong Checksum(ReadOnlySpan<byte> block, long segment, long offset) =>
        XxHash3.HashToUInt64(block[LengthOffset..], seed: (segment << 32) + offset);
}
