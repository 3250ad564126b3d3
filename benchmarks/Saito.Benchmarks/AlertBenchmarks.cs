using BenchmarkDotNet.Attributes;
using Saito.Classroom.Alerts.Rules;
using Saito.Pipeline.Devices;
using Saito.Pipeline.Records;
using Saito.Storage;
using Saito.Storage.Catalog;
using Saito.Storage.School;

namespace Saito.Benchmarks;

/// <summary>The rules on one second of a class of 16. Times are for one student's second.</summary>
public class AlertBenchmarks
{
    private const int Students = 16;
    private const int Recorded = 120;

    private readonly List<Series[]> _series = [];
    private readonly LiveRules _rules = new(TimeProvider.System);
    private (Row[] Rows, FrameRow[] Frames)[] _seconds = [];
    private long _now = TimeProvider.System.UnixNow();
    private int _raised;

    /// <summary>
    /// Vital signs are 5 readings a second, a wrist 150, and a mat 5 frames. Those in trouble fall ill for half of
    /// every two minutes.
    /// </summary>
    [Params("Vitals", "Vitals, in trouble", "Wrist", "Wrist, in trouble", "Mat")]
    public string Signals { get; set; } = "";

    private bool HasTrouble => Signals.EndsWith("trouble", StringComparison.Ordinal);

    [GlobalSetup]
    public void Setup()
    {
        var varied = new Varied();
        var directory = new DeviceDirectory();
        var channels = (
            Signals[0] switch
            {
                'V' => "hr skin_temp spo2 bp_sys bp_dia",
                'W' => "acc_x acc_y acc_z",
                _ => "grid",
            }
        ).Split();
        for (var student = 0; student < Students; student++)
        {
            _series.Add(
                Array.ConvertAll(channels, channel => directory.Get(new SeriesName($"band-{student}", channel)))
            );
            _rules.SetWearer(
                _series[^1][0].Device,
                $"{student}",
                new Wearer(
                    Age: 10,
                    LessonSince: _now,
                    Phase: PhaseKind.Standing,
                    Place: Signals == "Mat" ? Place.Mat : Place.None
                )
            );
        }

        _seconds =
        [
            .. Enumerable
                .Range(0, Recorded)
                .Select(second => Second(varied, isIll: HasTrouble && second >= Recorded / 2)),
        ];
        _rules.Changed += (change, _) => _raised += change == AlertChange.Raised ? 1 : 0;
        for (var second = 0; second < 2 * Recorded; second++)
        {
            Watch();
        }

        Varied.Check(Math.Sign(_raised), HasTrouble ? 1 : 0);
    }

    [Benchmark(OperationsPerInvoke = Students)]
    public void Watch()
    {
        var (rows, frames) = _seconds[_now / UnixTime.Second % Recorded];
        Shift(rows, frames, _now);
        foreach (var series in _series)
        {
            _rules.Watch(series, rows, frames, _now + UnixTime.Second);
        }

        Shift(rows, frames, -_now);
        _rules.Tick(_now += UnixTime.Second);
    }

    private static void Shift(Span<Row> rows, Span<FrameRow> frames, long by)
    {
        foreach (ref var row in rows)
        {
            row.Time += by;
        }

        foreach (ref var frame in frames)
        {
            frame.Time += by;
        }
    }

    private (Row[] Rows, FrameRow[] Frames) Second(Varied varied, bool isIll) =>
        Signals[0] switch
        {
            'V' => (
                [
                    .. new[] { isIll ? 195 : 85, 33, 97, 105, 65 }.Select(
                        (level, slot) => new Row(slot, 0, Math.Round(level * (1 + (Noise(varied) / 50)), 1))
                    ),
                ],
                []
            ),
            'W' => (
                [
                    .. from axis in Enumerable.Range(0, 3)
                    from sample in Enumerable.Range(0, 50)
                    select new Row(
                        axis,
                        sample * 20_000,
                        0.57 + (Noise(varied) / 20) + (isIll ? 0.8 * Math.Sin(2 * Math.PI * 5 * sample / 50) : 0)
                    ),
                ],
                []
            ),
            _ => ([], [.. Enumerable.Range(0, 5).Select(frame => new FrameRow(0, frame * 200_000, varied.Grid(16)))]),
        };

    private static double Noise(Varied varied) => varied.Random.NextDouble() - 0.5;
}
