using System.Buffers;
using System.Buffers.Text;
using System.Globalization;
using System.Text;
using System.Text.Encodings.Web;
using System.Text.Json;
using CsvHelper;
using CsvHelper.Configuration;
using Saito.Storage;
using Saito.Storage.Catalog;

namespace Saito.Pipeline.Export;

/// <summary>
/// Writes pages of readings, buckets or frames as text. A library escapes the names, once for a series;
/// times and numbers need no escaping and go straight to the output.
/// </summary>
public sealed class RowText<T>(TextFormat format)
{
    /// <summary>The length of 2027-01-31T09:00:00.000000Z.</summary>
    internal const int TimeBytes = 27;

    private const int FractionStart = 20;
    private const int FractionDigits = 6;
    private const int RowBytesBesideNames = 200;

    // A name that a spreadsheet would run as a formula gets a leading apostrophe. So does a name that already begins
    // with an apostrophe, which lets a reader undo the change.
    private static readonly CsvConfiguration Csv = new(CultureInfo.InvariantCulture)
    {
        InjectionOptions = InjectionOptions.Escape,
        InjectionCharacters = ['=', '+', '-', '@', ' ', '\''],
        ShouldQuote = field => field.Field.AsSpan().ContainsAny(",;\" "),
    };

    private static readonly JavaScriptEncoder Json = JavaScriptEncoder.Create(System.Text.Unicode.UnicodeRanges.All);

    private static readonly string[] Columns = ValueColumns();

    // What precedes the value of each column.
    private readonly byte[][] _labels =
    [
        .. Columns.Select(column => Encoding.UTF8.GetBytes(format == TextFormat.Csv ? "," : $",\"{column}\":")),
    ];

    // One byte longer than a time, because the round-trip format that fills it has a seventh decimal.
    private readonly byte[] _timeText = new byte[TimeBytes + 1];
    private long _secondStart = -UnixTime.Second;
    private SeriesName _series;
    private byte[] _names = [];
    private bool _hasRows;

    public void Begin(IBufferWriter<byte> output)
    {
        var opening = format == TextFormat.Csv ? $"time,device,channel,{string.Join(',', Columns)}\n" : "[";
        Encoding.UTF8.GetBytes(opening, output);
    }

    public void End(IBufferWriter<byte> output) => output.Write(format == TextFormat.Csv ? [] : "]\n"u8);

    public void Write(SeriesName series, ReadOnlySpan<Sample<T>> samples, IBufferWriter<byte> output)
    {
        if (series != _series && !samples.IsEmpty)
        {
            _series = series;
            _names = Encoding.UTF8.GetBytes(Names(series));
        }

        foreach (var (time, value) in samples)
        {
            var gridBytes = value is string grid ? grid.Length : 0;
            var row = new RowCursor(output.GetSpan(_names.Length + RowBytesBesideNames + gridBytes));
            if (format == TextFormat.Json)
            {
                row.Put(_hasRows ? ",\n{\"time\":\""u8 : "{\"time\":\""u8);
                _hasRows = true;
            }

            row.Put(FormatTime(time));
            row.Put(_names);
            PutValue(ref row, value);
            row.Put(format == TextFormat.Json ? "}"u8 : "\n"u8);
            output.Advance(row.Length);
        }
    }

    private static string[] ValueColumns()
    {
        if (typeof(T) == typeof(double))
        {
            return ["value"];
        }

        return typeof(T) == typeof(string) ? ["grid"] : ["min", "mean", "max", "count"];
    }

    private void PutValue(ref RowCursor row, T value)
    {
        row.Put(_labels[0]);
        if (value is double number)
        {
            row.Put(number);
        }
        else if (value is string grid)
        {
            // A grid holds only digits, brackets and commas, so quotes are all the escaping that it needs.
            var quote = format == TextFormat.Csv ? "\""u8 : [];
            row.Put(quote);
            row.Put(Encoding.UTF8.GetBytes(grid));
            row.Put(quote);
        }
        else if (value is Bucket bucket)
        {
            row.Put(bucket.Min);
            row.Put(_labels[1]);
            row.Put(bucket.Mean);
            row.Put(_labels[2]);
            row.Put(bucket.Max);
            row.Put(_labels[3]);
            row.Put(bucket.Count);
        }
    }

    /// <summary>What stands in each row between the time and the label of the value.</summary>
    internal string Names(SeriesName series)
    {
        if (format == TextFormat.Json)
        {
            var device = JsonEncodedText.Encode(series.Device, Json);
            var channel = JsonEncodedText.Encode(series.Channel, Json);
            return $"\",\"device\":\"{device}\",\"channel\":\"{channel}\"";
        }

        using var text = new StringWriter(CultureInfo.InvariantCulture);
        using var csv = new CsvWriter(text, Csv);
        csv.WriteField(""); // Stands for the time, so that the text begins with a comma.
        csv.WriteField(series.Device);
        csv.WriteField(series.Channel);
        csv.Flush();
        return text.ToString();
    }

    /// <summary>Most rows share their second with the row before, and then only the fraction is formatted.</summary>
    private ReadOnlySpan<byte> FormatTime(long time)
    {
        if (time < _secondStart || time >= _secondStart + UnixTime.Second)
        {
            _secondStart = time - (time % UnixTime.Second);
            Utf8Formatter.TryFormat(UnixTime.ToDateTime(time), _timeText, out _, 'O');
            _timeText[TimeBytes - 1] = (byte)'Z';
        }

        var fraction = (uint)(time - _secondStart);
        for (var digit = FractionDigits - 1; digit >= 0; digit--)
        {
            _timeText[FractionStart + digit] = (byte)('0' + (fraction % 10));
            fraction /= 10;
        }

        return _timeText.AsSpan(0, TimeBytes);
    }
}
