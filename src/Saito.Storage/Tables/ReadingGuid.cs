using System.Buffers.Binary;

namespace Saito.Storage.Tables;

/// <summary>
/// The GUID key: UTC day (3 bytes), device (4), channel (4), microsecond of the day (5), most significant first.
/// A replayed reading gets the same key, new days go to the end of the table, and a day of one series is
/// one range, so the table needs no second index.
/// </summary>
internal static class ReadingGuid
{
    public const int SizeBytes = 16;

    // SQL Server compares these positions of Guid.ToByteArray(), in this order.
    private static ReadOnlySpan<byte> SqlServerOrder => [10, 11, 12, 13, 14, 15, 8, 9, 6, 7, 4, 5, 0, 1, 2, 3];

    public static void Write(Span<byte> key, SeriesKey series, long time)
    {
        var (day, microsecondOfDay) = Math.DivRem((ulong)time, UnixTime.Day);

        // The channel's first byte ends the high half, and its other three begin the low half.
        var high = (day << 40) | ((ulong)series.Device << 8) | ((ulong)series.Channel >> 24);
        var low = ((ulong)series.Channel << 40) | microsecondOfDay;
        BinaryPrimitives.WriteUInt64BigEndian(key, high);
        BinaryPrimitives.WriteUInt64BigEndian(key[sizeof(ulong)..], low);
    }

    /// <summary>The key as a GUID, with its bytes placed so that the server sorts it in the key's order.</summary>
    /// <param name="series">The reading's series.</param>
    /// <param name="time">The reading's time.</param>
    /// <param name="sortsAsText">Whether the server compares GUIDs as they are printed, as Babelfish does.</param>
    public static Guid ToGuid(SeriesKey series, long time, bool sortsAsText)
    {
        Span<byte> key = stackalloc byte[SizeBytes];
        Write(key, series, time);
        if (sortsAsText)
        {
            return new Guid(key, bigEndian: true);
        }

        Span<byte> placed = stackalloc byte[SizeBytes];
        for (var i = 0; i < SizeBytes; i++)
        {
            placed[SqlServerOrder[i]] = key[i];
        }

        return new Guid(placed);
    }
}
