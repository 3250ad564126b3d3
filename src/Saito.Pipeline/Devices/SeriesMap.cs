namespace Saito.Pipeline.Devices;

/// <summary>Something of a watcher's for each series, made at first use and found by the series' index. Any thread may use it.</summary>
public sealed class SeriesMap<T>(Func<Series, T> make)
    where T : class
{
    private readonly Lock _growing = new();
    private T?[] _values = [];

    public T this[Series series] =>
        _values is var values && series.Index < values.Length && values[series.Index] is { } known
            ? known
            : Add(series);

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
