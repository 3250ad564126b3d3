namespace Saito.Pipeline.Devices;

/// <summary>
/// Something of a watcher's for each series, made at first use and found by the series' index. Any thread may use it.
/// </summary>
public sealed class SeriesMap<T>(Func<Series, T> make)
    where T : class
{
    private readonly Lock _growing = new();
    private T?[] _values = [];

    public T this[Series series]
    {
        get
        {
            // Read once, as another thread may replace the array.
            var values = _values;
            var known = series.Index < values.Length ? values[series.Index] : null;
            return known ?? Add(series);
        }
    }

    private T Add(Series series)
    {
        lock (_growing)
        {
            if (series.Index >= _values.Length)
            {
                Array.Resize(ref _values, Math.Max(64, series.Index * 2));
            }

            return _values[series.Index] ??= make(series);
        }
    }
}
