using System.Globalization;
using System.Text.RegularExpressions;
using Saito.Storage;

namespace Saito.Server.Http;

/// <summary>Reads the values of a query string. An empty one is the same as one left out.</summary>
internal static partial class QueryText
{
    public static string? Name(string? text) => string.IsNullOrEmpty(text) ? null : text;

    public static int? Count(string? text, string name, int most)
    {
        if (string.IsNullOrEmpty(text))
        {
            return null;
        }

        if (!int.TryParse(text, CultureInfo.InvariantCulture, out var count) || count < 1 || count > most)
        {
            throw new BadHttpRequestException($"\"{name}\" takes a whole number from 1 to {most}.");
        }

        return count;
    }

    public static T? Choice<T>(string? text, string name)
        where T : struct, Enum
    {
        if (string.IsNullOrEmpty(text))
        {
            return null;
        }

        if (!Enum.TryParse<T>(text, ignoreCase: true, out var choice) || !Enum.IsDefined(choice))
        {
            var choices = string.Join(" or ", Enum.GetNames<T>()).ToLowerInvariant();
            throw new BadHttpRequestException($"\"{name}\" takes {choices}.");
        }

        return choice;
    }

    public static TimeRange Range(string? from, string? to) =>
        TimeRange.Between(Time(from, nameof(from)), Time(to, nameof(to)));

    /// <summary>
    /// ISO 8601, in UTC unless it says otherwise. The framework's binder would also guess at 01/02/2027.
    /// </summary>
    public static DateTimeOffset? Time(string? text, string name)
    {
        if (string.IsNullOrEmpty(text))
        {
            return null;
        }

        var iso = UnescapedPlus().Replace(text, "+");
        if (
            !IsoDate().IsMatch(iso)
            || !DateTimeOffset.TryParse(iso, CultureInfo.InvariantCulture, DateTimeStyles.AssumeUniversal, out var time)
        )
        {
            throw new BadHttpRequestException(
                $"\"{name}\" takes an ISO 8601 time, such as 2027-01-31 or 2027-01-31T09:00:00Z."
            );
        }

        return time;
    }

    /// <summary>A number of seconds, or a number with ms, s, m, h or d, in microseconds.</summary>
    public static long? Duration(string? text, string name)
    {
        if (string.IsNullOrEmpty(text))
        {
            return null;
        }

        var match = NumberAndUnit().Match(text);
        var unit = match.Groups[2].Value switch
        {
            "ms" => UnixTime.Second / 1000,
            "m" => UnixTime.Minute,
            "h" => 60 * UnixTime.Minute,
            "d" => UnixTime.Day,
            _ => UnixTime.Second,
        };
        var number = match.Success ? decimal.Parse(match.Groups[1].Value, CultureInfo.InvariantCulture) : 0;
        var microseconds = (long)(number * unit);
        if (microseconds <= 0)
        {
            throw new BadHttpRequestException($"\"{name}\" takes a length of time, such as 500ms, 10s, 5m, 1h or 1d.");
        }

        return microseconds;
    }

    [GeneratedRegex(@"^[0-9]{4}-[0-9]{2}-[0-9]{2}")]
    private static partial Regex IsoDate();

    // The + of an offset that was typed into a URL arrives as a space.
    [GeneratedRegex(@"(?<=:[0-9.]+) (?=[0-9]{2}:?[0-9]{2}$)")]
    private static partial Regex UnescapedPlus();

    [GeneratedRegex(@"^([0-9]{1,7}(?:\.[0-9]{1,6})?)(ms|s|m|h|d)?$")]
    private static partial Regex NumberAndUnit();
}
