using System.Runtime.InteropServices;
using Saito.Storage;
using Saito.Storage.Tables;

namespace Saito.Diagnostics.Studies;

/// <summary>
/// Keys that fall all over a table, as NEWID()'s do. They are worked out from the reading, so that a row can be found
/// again without a list of them.
/// </summary>
internal static class RandomGuid
{
    public static byte[] Of(SeriesKey series, long time)
    {
        var key = new byte[ReadingGuid.SizeBytes];
        Write(key, series, time);
        return key;
    }

    public static void Write(Span<byte> key, SeriesKey series, long time)
    {
        ReadingGuid.Write(key, series, time);

        // Each step can be undone, so no two keys become one.
        var halves = MemoryMarshal.Cast<byte, ulong>(key);
        halves[0] ^= Mix(halves[1]);
        halves[1] ^= Mix(halves[0]);
    }

    // The output function of SplitMix64.
    private static ulong Mix(ulong bits)
    {
        bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
        return bits ^ (bits >> 31);
    }
}
