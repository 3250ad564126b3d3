using System.Globalization;
using Saito.Pipeline.Payloads;
using Saito.Storage;

namespace Saito.Pipeline.Importing;

/// <summary>
/// Gives each row of a table its time: a date, Unix time, or a count from the start of the recording.
/// </summary>
internal sealed class TimeColumn(Column column, CellTimes times, CellNumbers numbers, string? start)
{
    // The start of the year 2000 in Unix seconds. Smaller numbers count from the start of a recording.
    private const decimal MinUnixSeconds = 946_684_800;
    private const decimal LastExcelDay = 2_958_465;

    private readonly decimal? _microsecondsPerUnit = MicrosecondsIn(
        column.UnitText.Length > 0 ? column.UnitText : column.Name
    );

    // A long table repeats each time for every channel, so the last one is remembered.
    private string _lastCell = "";
    private long? _lastTime;
    private long? _start;

    /// <summary>Whether a row has had a time that counts from the start.</summary>
    public bool IsRelative => _start is not null;

    /// <summary>Null if the text is not a unit of time.</summary>
    public static decimal? MicrosecondsIn(string unit) =>
        unit.ToUpperInvariant() switch
        {
            "NS" => 0.001m,
            "US" => 1,
            "MS" => 1000,
            "S" or "SEC" or "SECOND" or "SECONDS" => UnixTime.Second,
            "MIN" or "MINUTE" or "MINUTES" => UnixTime.Minute,
            _ => null,
        };

    public long? Read(string cell)
    {
        if (cell != _lastCell)
        {
            _lastTime = Parse(cell);
            _lastCell = cell;
        }

        return _lastTime;
    }

    private long? Parse(string cell)
    {
        var plain = cell.Contains(':') ? cell : numbers.Normalise(cell);
        var isNumber = decimal.TryParse(plain, NumberStyles.Float, CultureInfo.InvariantCulture, out var number);
        if (!isNumber || Math.Abs(number) > long.MaxValue)
        {
            return times.Read(cell);
        }

        if (column.UnitText == "excel")
        {
            return number is > 0 and < LastExcelDay ? times.Resolve(DateTime.FromOADate((double)number), cell) : null;
        }

        if (_microsecondsPerUnit is not null)
        {
            return FromMicroseconds(number * _microsecondsPerUnit.Value);
        }

        if (number >= MinUnixSeconds)
        {
            return times.Read(plain);
        }

        throw new QuestionException(
            $"What does {cell} in \"{column.Heading}\" count? Give --column \"{column.Heading}=time[s]\" "
                + "with s, ms or min from the start, or with excel for Excel's days."
        );
    }

    private long FromMicroseconds(decimal count)
    {
        var microseconds = (long)Math.Clamp(Math.Round(count), -UnixTime.End, UnixTime.End);
        if (microseconds >= MinUnixSeconds * UnixTime.Second)
        {
            return microseconds;
        }

        _start ??= ReadStart();
        return _start.Value + microseconds;
    }

    private long ReadStart()
    {
        if (start is null)
        {
            throw new QuestionException(
                $"\"{column.Heading}\" counts from the start of the recording. When was that? "
                    + "Give --start, such as --start 2027-01-31T09:00:00Z."
            );
        }

        return times.Read(start)
            ?? throw new QuestionException(
                $"When did the recording start? {CellTimes.Problem(start)} Give it with --start."
            );
    }
}
