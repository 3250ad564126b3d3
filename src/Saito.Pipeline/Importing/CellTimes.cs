using System.Globalization;
using System.Text;
using System.Text.RegularExpressions;
using Saito.Pipeline.Payloads;

namespace Saito.Pipeline.Importing;

/// <summary>Reads one file's times, in order: Unix time, ISO 8601, and dates as spreadsheets write them.</summary>
internal sealed partial class CellTimes(TimeZoneInfo? zone, DateOrder? given, IEnumerable<string> sample)
{
    private readonly DateOrder? _order = given
        ?? (
            sample.Select(cell => OrderOf(YearLast().Match(cell))).OfType<DateOrder>().Distinct().ToList() is [var only]
                ? only
                : null
        );
    private long? _previous;

    public static string Problem(string cell) =>
        $"{Rejects.Quote(Encoding.UTF8.GetBytes(cell))} is not a date and time, such as 2027-01-31 09:00:00.";

    public long? Read(string cell)
    {
        var isNumber =
            !cell.Contains(':') && decimal.TryParse(cell, NumberStyles.Float, CultureInfo.InvariantCulture, out _);
        var time = isNumber
            ? (Timestamps.TryRead(Encoding.UTF8.GetBytes(cell), 0, zone, out var unix) ? unix : null)
            : ReadDate(cell);
        _previous = time ?? _previous;
        return time;
    }

    /// <summary>The time at which a clock in the file's zone showed this. In the hour that comes twice, the row before says which is meant.</summary>
    public long? Resolve(DateTime clock, string cell)
    {
        var own = clock.Kind == DateTimeKind.Utc ? TimeZoneInfo.Utc : zone ?? throw QuestionException.Zone(cell);
        return own.IsInvalidTime(clock) ? null
            : _previous is null && own.IsAmbiguousTime(clock)
                ? throw new QuestionException(
                    $"\"{cell}\" came twice, as the clocks went back. Give a --time-zone with a fixed offset, such as Etc/GMT+8."
                )
            : Timestamps.Resolve(clock, own, (_previous ?? 0) + 1);
    }

    private long? ReadDate(string cell)
    {
        var text = cell.EndsWith(" UTC", StringComparison.Ordinal) ? $"{cell[..^4]}Z" : cell;
        if (text is not [_, _, _, _, '-', ..] && YearLast().Match(text) is { Success: true } date)
        {
            var (first, second, year) = (date.Groups[1].Value, date.Groups[3].Value, date.Groups[4].Value);
            var order = _order
                ?? OrderOf(date)
                ?? (
                    Number(date, 1) == Number(date, 3)
                        ? DateOrder.Dmy
                        : throw new QuestionException(
                            $"Does the day or the month come first in \"{date.Value}\"? Give --dates dmy or --dates mdy."
                        )
                );
            text =
                $"{(year.Length == 2 ? "20" : "")}{year}-{(order == DateOrder.Dmy ? $"{second}-{first}" : $"{first}-{second}")}{text[date.Length..]}";
        }

        // Without a whole date, the parser would fill in today's.
        return
            WholeDate().IsMatch(text)
            && DateTime.TryParse(text, CultureInfo.InvariantCulture, DateTimeStyles.AdjustToUniversal, out var clock)
            ? Resolve(clock, cell)
            : null;
    }

    // No country writes the month first with dots.
    private static DateOrder? OrderOf(Match date) =>
        !date.Success ? null
        : Number(date, 3) > 12 ? DateOrder.Mdy
        : Number(date, 1) > 12 || date.Groups[2].Value == "." ? DateOrder.Dmy
        : null;

    private static int Number(Match date, int group) =>
        int.Parse(date.Groups[group].ValueSpan, CultureInfo.InvariantCulture);

    [GeneratedRegex(@"^([0-9]{1,2})([./-])([0-9]{1,2})\2([0-9]{4}|[0-9]{2})(?![0-9])")]
    private static partial Regex YearLast();

    [GeneratedRegex(
        @"^([0-9]{4}[./-][0-9]{1,2}[./-][0-9]|(\p{L}+,? )?([0-9]{1,2}[ .-]+\p{L}{3,}|\p{L}{3,}\.? [0-9]{1,2})[ ,.-]+([0-9]{4}|[0-9]{2})(?![0-9:]))"
    )]
    private static partial Regex WholeDate();
}
