using System.Globalization;
using Saito.Pipeline.Payloads;
using Saito.Storage;

namespace Saito.Pipeline.Importing;

/// <summary>Gives each row of a table its time: a date, Unix time, or a count from the start of the recording.</summary>
internal sealed class TimeColumn(Column column, CellTimes times, CellNumbers numbers, string? start)
{
    // The start of the year 2000 in Unix seconds. Smaller numbers count from the start of a recording.
    private const decimal LeastUnixTime = 946_684_800;
    private const decimal LastExcelDay = 2_958_465;

    private readonly decimal? _scale = Scale(column.UnitText.Length > 0 ? column.UnitText : column.Name);
    private (string Cell, long? Time) _last = ("", null);
    private long? _start;

    /// <summary>Whether a row has had a time that counts from the start.</summary>
    public bool IsRelative => _start is not null;

    /// <summary>The microseconds in a unit of time.</summary>
    public static decimal? Scale(string unit) =>
        unit.ToUpperInvariant() switch
        {
            "NS" => 0.001m,
            "US" => 1,
            "MS" => 1000,
            "S" or "SEC" or "SECOND" or "SECONDS" => UnixTime.Second,
            "MIN" or "MINUTE" or "MINUTES" => UnixTime.Minute,
            _ => null,
        };

    public long? Read(string cell) => cell == _last.Cell ? _last.Time : (_last = (cell, Parse(cell))).Time;

    private long? Parse(string cell)
    {
        var plain = cell.Contains(':') ? cell : numbers.Plain(cell);
        if (
            !decimal.TryParse(plain, NumberStyles.Float, CultureInfo.InvariantCulture, out var number)
            || Math.Abs(number) > long.MaxValue
        )
        {
            return times.Read(cell);
        }

        if (column.UnitText == "excel")
        {
            return number is > 0 and < LastExcelDay ? times.Resolve(DateTime.FromOADate((double)number), cell) : null;
        }

        if (_scale is not { } scale)
        {
            return number >= LeastUnixTime
                ? times.Read(plain)
                : throw new QuestionException(
                    $"What does {cell} in \"{column.Heading}\" count? Give --column \"{column.Heading}=time[s]\" with s, ms or min from the start, or with excel for Excel's days."
                );
        }

        var microseconds = (long)Math.Clamp(Math.Round(number * scale), -UnixTime.End, UnixTime.End);
        return microseconds >= LeastUnixTime * UnixTime.Second ? microseconds : (_start ??= Start()) + microseconds;
    }

    private long Start() =>
        start is null
            ? throw new QuestionException(
                $"\"{column.Heading}\" counts from the start of the recording. When was that? Give --start, such as --start 2027-01-31T09:00:00Z."
            )
            : times.Read(start)
                ?? throw new QuestionException(
                    $"When did the recording start? {CellTimes.Problem(start)} Give it with --start."
                );
}
