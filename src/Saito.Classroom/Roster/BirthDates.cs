using System.Globalization;
using System.Text.RegularExpressions;
using Saito.Pipeline.Importing;

namespace Saito.Classroom.Roster;

/// <summary>Dates of birth as offices type them.</summary>
internal static partial class BirthDates
{
    private static readonly CultureInfo British = CultureInfo.GetCultureInfo("en-GB");
    private static readonly CultureInfo American = CultureInfo.GetCultureInfo("en-US");

    /// <summary>The order that a column's dates prove. If they prove none and it matters, <paramref name="doubtful"/> is a date that could be either.</summary>
    public static DateOrder? OrderOf(IReadOnlyList<string> column, DateOnly today, out string? doubtful)
    {
        var both = column
            .Select(text =>
                (Text: text, DayFirst: Read(text, DateOrder.Dmy, today), MonthFirst: Read(text, DateOrder.Mdy, today))
            )
            .ToList();
        var dayFirst = both.Exists(date => date is { DayFirst: not null, MonthFirst: null });
        var monthFirst = both.Exists(date => date is { DayFirst: null, MonthFirst: not null });
        doubtful =
            dayFirst != monthFirst
                ? null
                : both.Find(date =>
                    date is { DayFirst: not null, MonthFirst: not null } && date.DayFirst != date.MonthFirst
                ).Text;
        return dayFirst == monthFirst ? null
            : dayFirst ? DateOrder.Dmy
            : DateOrder.Mdy;
    }

    public static DateOnly? Read(string text, DateOrder order, DateOnly today)
    {
        text = Ordinal().Replace(text, "");
        if (text.Length == 5 && int.TryParse(text, NumberStyles.None, CultureInfo.InvariantCulture, out var serial))
        {
            // A spreadsheet's day number, from a cell that lost its format.
            return DateOnly.FromDateTime(DateTime.FromOADate(serial));
        }

        if (
            DateOnly.TryParseExact(text, "yyyyMMdd", CultureInfo.InvariantCulture, DateTimeStyles.None, out var compact)
        )
        {
            return compact;
        }

        if (
            Part().Count(text) < 3
            || !DateTimeOffset.TryParse(
                text,
                order == DateOrder.Dmy ? British : American,
                DateTimeStyles.AssumeUniversal,
                out var parsed
            )
        )
        {
            return null;
        }

        // With a year of two digits, the parser would try other orders until one fits.
        var date = DateOnly.FromDateTime(parsed.DateTime);
        return ShortYear().Match(text) is not { Success: true } numbers ? date
            : int.Parse(numbers.Groups[order == DateOrder.Dmy ? 1 : 2].Value, CultureInfo.InvariantCulture) != date.Day
                ? null
            : date > today ? date.AddYears(-100)
            : date;
    }

    [GeneratedRegex(@"(?<=\d)(st|nd|rd|th)\b", RegexOptions.IgnoreCase)]
    private static partial Regex Ordinal();

    [GeneratedRegex(@"\d+|\p{L}+")]
    private static partial Regex Part();

    [GeneratedRegex(@"^([0-9]{1,2})\D([0-9]{1,2})\D[0-9]{2}(?![0-9])")]
    private static partial Regex ShortYear();
}
