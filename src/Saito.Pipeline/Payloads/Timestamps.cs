using System.Buffers.Text;
using System.Globalization;
using System.Text;
using Saito.Storage;

namespace Saito.Pipeline.Payloads;

/// <summary>
/// Reads a device's time, exactly, into <see cref="UnixTime"/>. Digits past the microsecond are dropped.
/// </summary>
internal static class Timestamps
{
    // Each unit covers the years 1973 to 5138, so their ranges do not overlap.
    private const long LeastMilliseconds = 100_000_000_000;
    private const long LeastMicroseconds = LeastMilliseconds * 1000;
    private const long LeastNanoseconds = LeastMicroseconds * 1000;
    private const int LongestText = 48;

    public static bool TryRead(ReadOnlySpan<byte> text, long receivedAt, TimeZoneInfo? zone, out long time)
    {
        if (Utf8Parser.TryParse(text, out time, out var length) && length == text.Length)
        {
            time = time >= LeastNanoseconds ? time / 1000 : Math.Max(time, -LeastMilliseconds) * Scale(time);
            return true;
        }

        if (decimal.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out var number))
        {
            number = Math.Clamp(number, -LeastMilliseconds, long.MaxValue);
            time = (long)(number >= LeastNanoseconds ? number / 1000 : number * Scale((long)number));
            return true;
        }

        return TryReadIso(text, receivedAt, zone, out time);
    }

    /// <summary>
    /// A wall-clock time occurs twice on the night that the clocks go back. The one nearer to <paramref name="near"/>
    /// is meant.
    /// </summary>
    public static long Resolve(DateTime clock, TimeZoneInfo zone, long near)
    {
        var asUtc = UnixTime.From(new DateTimeOffset(clock.Ticks, TimeSpan.Zero));
        return zone.IsAmbiguousTime(clock)
            ? Nearest(asUtc, zone.GetAmbiguousTimeOffsets(clock), near)
            : asUtc - (zone.GetUtcOffset(clock).Ticks / TimeSpan.TicksPerMicrosecond);
    }

    /// <summary>The microseconds in a number's unit.</summary>
    private static long Scale(long number) =>
        number switch
        {
            < LeastMilliseconds => UnixTime.Second,
            < LeastMicroseconds => 1000,
            _ => 1,
        };

    // The parser would round the digits past the seventh.
    private static void ZeroDigitsPastMicroseconds(Span<char> text)
    {
        var point = text.IndexOfAny('.', ',');
        if (point <= 0)
        {
            return;
        }

        var fraction = text[(point + 1)..];
        var end = fraction.IndexOfAnyExceptInRange('0', '9');
        var digits = end < 0 ? fraction.Length : end;
        fraction[Math.Min(6, digits)..digits].Fill('0');
    }

    private static bool TryReadIso(ReadOnlySpan<byte> text, long receivedAt, TimeZoneInfo? zone, out long time)
    {
        time = 0;
        Span<char> chars = stackalloc char[LongestText];

        // The year must lead: 01/02/2027 could be either month.
        if (
            text.Length is < 16 or > LongestText
            || text[4] != '-'
            || text[7] != '-'
            || !Encoding.UTF8.TryGetChars(text, chars, out var length)
        )
        {
            return false;
        }

        chars = chars[..length];
        ZeroDigitsPastMicroseconds(chars);
        if (!DateTime.TryParse(chars, CultureInfo.InvariantCulture, DateTimeStyles.AdjustToUniversal, out var parsed))
        {
            return false;
        }

        var timeZone = parsed.Kind == DateTimeKind.Utc ? TimeZoneInfo.Utc : zone;
        time = Resolve(parsed, timeZone ?? throw QuestionException.Zone(chars.ToString()), receivedAt);
        return true;
    }

    private static long Nearest(long wallClock, TimeSpan[] offsets, long receivedAt) =>
        offsets
            .Select(offset => wallClock - (offset.Ticks / TimeSpan.TicksPerMicrosecond))
            .MinBy(time => Math.Abs(time - receivedAt));
}
