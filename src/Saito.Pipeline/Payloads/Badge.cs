using System.Globalization;
using System.IO.Hashing;
using System.Text;
using System.Text.RegularExpressions;
using Saito.Pipeline.Vocabulary;

namespace Saito.Pipeline.Payloads;

/// <summary>
/// The id that a badge or fingertip reader matched. It travels as a reading, which makes a check-in as durable as any
/// other. An id of digits is its own number, and any other text becomes a negative one.
/// </summary>
public static partial class Badge
{
    public const string Channel = Meaning.BadgeChannel;

    public static double Number(string id)
    {
        var text = string.Concat(WithoutDecimals(id).Where(char.IsLetterOrDigit)).ToUpperInvariant();
        return text.Length <= 15 && long.TryParse(text, NumberStyles.None, CultureInfo.InvariantCulture, out var number)
            ? number
            : -(double)((XxHash3.HashToUInt64(Encoding.UTF8.GetBytes(text)) >> 12) + 1);
    }

    /// <summary>Firmware and spreadsheets write the id 12 as 12.0, which is not the id 120.</summary>
    public static string WithoutDecimals(string id) => ZeroDecimals().Replace(id, "$1");

    internal static bool IsChannel(ReadOnlySpan<byte> name) => Ascii.Equals(name, Channel);

    /// <summary>Reads a value of any channel: an id on this one, and a number on the others.</summary>
    internal static bool TryReadValue(ReadOnlySpan<byte> channel, ReadOnlySpan<byte> text, out double value)
    {
        if (!IsChannel(channel))
        {
            return Numbers.TryRead(text, out value);
        }

        // Fingertip readers report "no match" as a negative number, which must not pass for the id without its sign.
        value = Number(Encoding.UTF8.GetString(text));
        return !Numbers.IsMissing(text) && text[0] != '-';
    }

    [GeneratedRegex(@"^([0-9]+)(?:\.0+|,00?)$")]
    private static partial Regex ZeroDecimals();
}
