using System.Text;
using Saito.Storage;

namespace Saito.Tests.Payloads;

/// <summary>Damage for the parsers' property tests, and what must hold after it.</summary>
internal static class Mangle
{
    private static readonly byte[] Alphabet = "{}[]\",:\\-+.eE0199 nZT\0=/;\n"u8.ToArray();

    public static byte[] Text(string text, Random random)
    {
        var bytes = Encoding.UTF8.GetBytes(text).ToList();
        for (var edits = random.Next(1, 4); edits > 0 && bytes.Count > 0; edits--)
        {
            var at = random.Next(bytes.Count);
            bytes.RemoveRange(at, random.Next(2));
            bytes.InsertRange(at, random.Next(8) == 0 ? [(byte)random.Next(256)] : random.GetItems(Alphabet, random.Next(3)));
        }

        return [.. bytes];
    }

    public static void AssertNothingImpossible(Rig rig)
    {
        var (counts, readings) = (rig.Settle(), rig.Readings());
        Assert.Equal(counts.Stored, readings.Count + rig.Frames().Count);
        Assert.True(counts.Stored > 500 && counts.Rejected > 500, counts.ToString());
        Assert.All(readings, reading => Assert.True(double.IsFinite(reading.Value)));
        Assert.All(readings, reading => Assert.InRange(reading.Time, 946_684_800 * UnixTime.Second, Rig.Now + (11 * UnixTime.Minute)));
    }
}
