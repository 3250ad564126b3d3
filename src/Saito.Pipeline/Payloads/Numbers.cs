using System.Buffers.Text;
using System.Globalization;
using System.Text;
using csFastFloat;

namespace Saito.Pipeline.Payloads;

/// <summary>Reads values as devices spell them.</summary>
internal static class Numbers
{
    /// <summary>Reads a finite number, or true as 1 and false as 0.</summary>
    public static bool TryRead(ReadOnlySpan<byte> text, out double value)
    {
        if (FastDoubleParser.TryParseDouble(text, out var length, out value) && length == text.Length)
        {
            return double.IsFinite(value);
        }

        text = text[Ascii.Trim(text)];
        if (Utf8Parser.TryParse(text, out bool truth, out length) && length == text.Length)
        {
            value = truth ? 1 : 0;
            return true;
        }

        return double.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out value)
            && double.IsFinite(value);
    }

    /// <summary>Whether the text is one of the ways to say that a sensor gave no value.</summary>
    public static bool IsMissing(ReadOnlySpan<byte> text) =>
        text.Length <= 12
        && Encoding.UTF8.GetString(text).Trim().TrimStart('+', '-').ToUpperInvariant()
            is ""
                or "NULL"
                or "NAN"
                or "NONE"
                or "INF"
                or "INFINITY";

    /// <summary>Why <see cref="TryRead"/> failed, for the rejects.</summary>
    public static string Problem(ReadOnlySpan<byte> channel, ReadOnlySpan<byte> text)
    {
        var subject = $"The value of {Rejects.Quote(channel)}";
        if (IsMissing(text))
        {
            return $"{subject} is missing (null, NaN or infinite). If this goes on, check the sensor.";
        }

        if (double.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out _))
        {
            return $"{subject} is too large for a 64-bit float.";
        }

        return $"{subject}, {Rejects.Quote(text)}, is not a number. Send it like 33.2, with a point and no unit.";
    }
}
