using System.Buffers;
using System.Buffers.Text;
using System.Globalization;
using System.Text;
using System.Text.Encodings.Web;
using System.Text.Json;
using CsvHelper;
using CsvHelper.Configuration;
using Saito.Pipeline.Queries;
using Saito.Storage;
using Saito.Storage.Catalog;

namespace Saito.Pipeline.Export;

public enum TextFormat
{
    Csv,

    /// <summary>One array of objects.</summary>
    Json,
}

/// <summary>
/// Writes pages of readings, buckets or frames as text. A library escapes the names, once for a series;
/// times and numbers need no escaping and go straight to the output.
/// </summary>
public sealed class RowText<T>(TextFormat format)
{
    internal const int TimeBytes = 27;

    private const int RowBytesBesideNames = 200;

    // A name that a spreadsheet would run gets a leading apostrophe. So does one that has one, which makes it reversible.
    private static readonly CsvConfiguration Csv = new(CultureInfo.InvariantCulture)
    {
        InjectionOptions = InjectionOptions.Escape,
        InjectionCharacters = ['=', '+', '-', '@', ' ', '\''],
        ShouldQuote = field => field.Field.AsSpan().ContainsAny(",;\" "),
    };

    private static readonly JavaScriptEncoder Json = JavaScriptEncoder.Create(System.Text.Unicode.UnicodeRanges.All);

    private static readonly string[] Columns =
        typeof(T) == typeof(double) ? ["value"]
        : typeof(T) == typeof(string) ? ["grid"]
        : ["min", "mean", "max", "count"];

    private readonly byte[][] _labels =
    [
        .. Columns.Select(column => Encoding.UTF8.GetBytes(format == TextFormat.Csv ? "," : $",\"{column}\":")),
    ];
    private readonly byte[] _second = new byte[TimeBytes + 1];
    private long _secondStart = -UnixTime.Second;
    private SeriesName _series;
    private byte[] _names = [];
    private bool _hasRows;

    public void Begin(IBufferWriter<byte> output) =>
        Encoding.UTF8.GetBytes(
            format == TextFormat.Csv ? $"time,device,channel,{string.Join(',', Columns)}\n" : "[",
            output
        );

    public void End(IBufferWriter<byte> output) => output.Write(format == TextFormat.Csv ? [] : "]\n"u8);

    public void Write(SeriesName series, ReadOnlySpan<Sample<T>> samples, IBufferWriter<byte> output)
    {
        if (series != _series && !samples.IsEmpty)
        {
            (_series, _names) = (series, Encoding.UTF8.GetBytes(Names(series)));
        }

        foreach (var (time, value) in samples)
        {
            var row = new Cursor(
                output.GetSpan(_names.Length + RowBytesBesideNames + (value is string grid ? grid.Length : 0))
            );
            if (format == TextFormat.Json)
            {
                row.Put(_hasRows ? ",\n{\"time\":\""u8 : "{\"time\":\""u8);
                _hasRows = true;
            }

            row.Put(Time(time));
            row.Put(_names);
            PutValue(ref row, value);
            row.Put(format == TextFormat.Json ? "}"u8 : "\n"u8);
            output.Advance(row.Length);
        }
    }

    private void PutValue(ref Cursor row, T value)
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
            return $"\",\"device\":\"{JsonEncodedText.Encode(series.Device, Json)}\",\"channel\":\"{JsonEncodedText.Encode(series.Channel, Json)}\"";
        }

        using var text = new StringWriter(CultureInfo.InvariantCulture);
        using var csv = new CsvWriter(text, Csv);
        Array.ForEach(["", series.Device, series.Channel], csv.WriteField);
        csv.Flush();
        return text.ToString();
    }

    /// <summary>2027-01-31T09:00:00.000000Z. Rows mostly share their second, so mostly only the fraction is formatted.</summary>
    private ReadOnlySpan<byte> Time(long time)
    {
        if ((ulong)(time - _secondStart) >= UnixTime.Second)
        {
            _secondStart = time - (time % UnixTime.Second);
            Utf8Formatter.TryFormat(UnixTime.ToDateTime(time), _second, out _, 'O');
            _second[TimeBytes - 1] = (byte)'Z';
        }

        var fraction = (uint)(time - _secondStart);
        for (var i = TimeBytes - 2; i > TimeBytes - 8; i--, fraction /= 10)
        {
            _second[i] = (byte)('0' + (fraction % 10));
        }

        return _second.AsSpan(0, TimeBytes);
    }

    private ref struct Cursor(Span<byte> room)
    {
        private readonly Span<byte> _room = room;

        public int Length { get; private set; }

        public void Put(scoped ReadOnlySpan<byte> text)
        {
            text.CopyTo(_room[Length..]);
            Length += text.Length;
        }

        /// <summary>The shortest text that reads back as the same double. Negative zero is -0.0, as some parsers read -0 as an integer.</summary>
        public void Put(double value)
        {
            var whole = (int)value == value;
            _ =
                whole && !(value == 0 && double.IsNegative(value))
                    ? Utf8Formatter.TryFormat((int)value, _room[Length..], out var written)
                    : Utf8Formatter.TryFormat(
                        value,
                        _room[Length..],
                        out written,
                        whole ? new StandardFormat('F', 1) : default
                    );
            Length += written;
        }
    }
}
