using System.Buffers.Text;
using System.Globalization;
using System.Text;

namespace Saito.Harness;

/// <summary>
/// Messages from devices with 20 channels, with a mix of whole and decimal values. The readings of a message must
/// divide 20. A reading follows from its connection and its number, so what must be stored can be worked out from the
/// count of acknowledgements.
/// </summary>
public sealed class Workload(int readingsPerMessage, long start = Workload.Start, long step = 10_000)
{
    public const long Start = 1_767_225_600_000_000;

    public static readonly string[] Channels =
    [
        "hr",
        "skin_temp",
        "core_temp",
        "bp_sys",
        "bp_dia",
        "spo2",
        "battery",
        "acc_x",
        "acc_y",
        "acc_z",
        "cop_x",
        "cop_y",
        "head_x",
        "head_y",
        "head_z",
        "load",
        "gyro_x",
        "gyro_y",
        "gyro_z",
        "rssi",
    ];

    private static readonly double[] Values = MakeValues();
    private static readonly byte[][] ValueTexts =
    [
        .. Values.Select(value => Encoding.UTF8.GetBytes(value.ToString(CultureInfo.InvariantCulture))),
    ];
    private static readonly byte[][] Labels =
    [
        .. Channels.Select(channel => Encoding.UTF8.GetBytes($",\"{channel}\":")),
    ];

    public int ReadingsPerMessage => readingsPerMessage;

    public static double Value(int connection, long reading) => Values[ValueIndex(connection, reading)];

    public Reading ReadingOf(string device, int connection, long reading) =>
        new(Time(reading), device, Channels[reading % Channels.Length], Value(connection, reading));

    public int Write(int connection, long message, Span<byte> payload)
    {
        "{\"ts\":"u8.CopyTo(payload);
        Utf8Formatter.TryFormat(Time(message * readingsPerMessage), payload[6..], out var length);
        length += 6;
        for (var reading = message * readingsPerMessage; reading < (message + 1) * readingsPerMessage; reading++)
        {
            var label = Labels[reading % Labels.Length];
            var value = ValueTexts[ValueIndex(connection, reading)];
            label.CopyTo(payload[length..]);
            value.CopyTo(payload[(length + label.Length)..]);
            length += label.Length + value.Length;
        }

        payload[length] = (byte)'}';
        return length + 1;
    }

    private long Time(long reading) => start + (reading / Channels.Length * step);

    private static long ValueIndex(int connection, long reading) => (reading + (connection * 131L)) % Values.Length;

    private static double[] MakeValues()
    {
        var random = new Random(1);
        var values = new double[4099];
        for (var index = 0; index < values.Length; index++)
        {
            var digits = random.Next(4);

            // Adding zero turns a negative zero into a plain one.
            values[index] =
                digits > 0 ? Math.Round((random.NextDouble() * 80) - 20, digits) + 0.0 : random.Next(40, 200);
        }

        return values;
    }
}
