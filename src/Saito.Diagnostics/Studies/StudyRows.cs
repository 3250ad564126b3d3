using Saito.Pipeline.Devices;
using Saito.Storage;
using Saito.Storage.Catalog;
using Saito.Storage.Database;

namespace Saito.Diagnostics.Studies;

/// <summary>
/// The readings of a class, numbered in the order of their arrival: 16 students with 20 sensors, each five times a
/// second.
/// </summary>
internal sealed class StudyRows
{
    private const int Students = 16;
    private const int Sensors = 20;
    private const long Period = UnixTime.Second / 5;

    // 2020-01-06 at 08:00 UTC.
    private const long Start = 1_578_297_600 * UnixTime.Second;

    private readonly Series[] _series;

    public StudyRows(Store store, int rows)
    {
        var directory = new DeviceDirectory();
        var names = new SeriesName[Math.Min(rows, Students * Sensors)];
        for (var i = 0; i < names.Length; i++)
        {
            names[i] = new SeriesName($"student-{i / Sensors}", $"sensor-{i % Sensors}");
        }

        _series = Array.ConvertAll(names, directory.Get);
        foreach (var (series, key) in _series.Zip(store.Series.Resolve(names)))
        {
            series.Key = key;
        }
    }

    public int SeriesCount => _series.Length;

    public Series SeriesOf(long row) => _series[row % _series.Length];

    public SeriesKey KeyOf(long row) => SeriesOf(row).Key!.Value;

    /// <summary>Each sensor has a level of its own and noise around it. One in four gives whole numbers.</summary>
    public Sample<double> SampleOf(long row)
    {
        var (moment, series) = Math.DivRem(row, _series.Length);

        // A multiplicative hash gives the row a number from 0 to 1023, the same each time that it is asked for.
        var noise = (long)(((ulong)row * 0x9E3779B97F4A7C15) >> 54);
        var time = Start + (moment * Period) + noise;
        if (series % 4 == 0)
        {
            return new Sample<double>(time, 60 + (noise % 40));
        }

        var level = series % Sensors * 500;
        return new Sample<double>(time, (level + noise) / 100.0);
    }
}
