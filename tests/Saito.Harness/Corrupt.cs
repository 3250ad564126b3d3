using System.Text;

namespace Saito.Harness;

/// <summary>Turns good input into nearly good input, which gets further into a parser than noise does.</summary>
public static class Corrupt
{
    private static readonly byte[] Alphabet = "{}[]\",:\\-+.eE0199 nZT\0=/;\n"u8.ToArray();

    private static readonly byte[][] EdgeCases =
    [
        .. (
            "null true nan -inf -0 1e308 1e-320 1e999 -1 2147483647 2147483648 "
            + "9223372036854775807 -9223372036854775808 79228162514264337593543950335 0.000001 "
            + "\\ud800 \\u0000 é 😀 [] {} [[ \"\" \"ts\": \"hz\": \"grid\": \"values\": "
            + "0001-01-01T00:00:00 9999-12-31T23:59:59.9999999 2026-03-08T02:30:00 +14:00"
        )
            .Split(' ')
            .Select(Encoding.UTF8.GetBytes),
        [0xFF, 0xFF, 0xFF, 0x7F],
        [0xFF, 0xFF],
        [0, 0],
        [0xC3],
    ];

    public static byte[] Text(string text, Random random) => Bytes(Encoding.UTF8.GetBytes(text), random);

    public static byte[] Bytes(byte[] input, Random random)
    {
        var bytes = input.ToList();
        for (var edits = random.Next(1, 4); edits > 0 && bytes.Count > 0; edits--)
        {
            var at = random.Next(bytes.Count);
            var (removed, inserted) = ChooseEdit(input, bytes, at, random);
            bytes.RemoveRange(at, removed);
            bytes.InsertRange(at, inserted);
        }

        return [.. bytes];
    }

    private static (int Removed, byte[] Inserted) ChooseEdit(byte[] input, List<byte> bytes, int at, Random random)
    {
        var copyFrom = random.Next(input.Length);
        switch (random.Next(10))
        {
            case 0:
                return (random.Next(2), [(byte)random.Next(256)]);
            case 1:
                var withFlippedBit = (byte)(bytes[at] ^ (1 << random.Next(8)));
                return (1, [withFlippedBit]);
            case 2 or 3:
                var numberLength = bytes.Skip(at).TakeWhile(one => char.IsAsciiDigit((char)one) || one == '.').Count();
                return (numberLength, EdgeCases[random.Next(EdgeCases.Length)]);
            case 4:
                var removed = random.Next(Math.Min(bytes.Count - at, 16) + 1);
                var copyTo = Math.Min(input.Length, copyFrom + random.Next(40));
                return (removed, input[copyFrom..copyTo]);
            default:
                return (random.Next(2), random.GetItems(Alphabet, random.Next(3)));
        }
    }
}
