using System.Buffers.Text;
using System.Diagnostics;
using System.Text;
using Saito.Harness;
using Saito.Storage;

namespace Saito.Load;

internal static class RuleScenarios
{
    private const int Students = 1_600;

    private static readonly (string Channel, int Hundredths, int Spread)[] Healthy =
    [
        ("hr", 8_000, 900),
        ("skin_temp", 3_300, 40),
        ("spo2", 9_700, 200),
        ("bp_sys", 10_500, 500),
        ("bp_dia", 6_500, 500),
        ("acc_x", 10, 5),
        ("acc_y", 30, 5),
        ("acc_z", 90, 5),
    ];

    /// <summary>
    /// The rules cannot be turned off, so the same values also go in under names of the same length that no rule knows.
    /// </summary>
    public static async Task CostAsync(Report report)
    {
        var rates = new double[2];
        foreach (var known in new[] { 0, 1, 1, 0 })
        {
            using var folder = new Scratch();
            using var saito = await SaitoProcess.StartAsync(folder.Path);
            using var publishers = new Publishers(saito.Api.MqttPort, await saito.Api.AddDevicesAsync(Students));
            var labels = Array.ConvertAll(Healthy, sensor =>
                Encoding.UTF8.GetBytes($",\"{(known == 1 ? sensor.Channel : "q" + sensor.Channel[1..])}\":")
            );
            var start = TimeProvider.System.UnixNow();
            var watch = Stopwatch.StartNew();
            using var stop = new CancellationTokenSource(report.Duration);
            publishers.Run(
                (connection, message, payload) =>
                    Write(payload, labels, start + (message * 20_000), connection + (message * 7)),
                16,
                stop.Token
            );
            var sent = publishers.Acknowledged.Sum() * Healthy.Length;
            Report.Check((await saito.Api.SettleAsync()).Stored, sent, "Readings stored");
            rates[known] += sent / watch.Elapsed.TotalSeconds / 2;
        }

        Report.Figure("1,600 bands whose channels no rule reads", rates[0], "readings/s");
        report.AtLeast("The same with the vital-sign and movement rules at work", rates[1] / rates[0], 0.85, "x");
    }

    private static int Write(Span<byte> payload, byte[][] labels, long time, long variation)
    {
        "{\"ts\":"u8.CopyTo(payload);
        Utf8Formatter.TryFormat(time, payload[6..], out var length);
        length += 6;
        for (var i = 0; i < labels.Length; i++)
        {
            labels[i].CopyTo(payload[length..]);
            length += labels[i].Length;
            Utf8Formatter.TryFormat(
                new decimal(Healthy[i].Hundredths + (int)(variation * (i + 3) % Healthy[i].Spread), 0, 0, false, 2),
                payload[length..],
                out var digits
            );
            length += digits;
        }

        payload[length] = (byte)'}';
        return length + 1;
    }
}
