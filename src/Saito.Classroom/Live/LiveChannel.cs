using Saito.Storage;

namespace Saito.Classroom.Live;

/// <summary>
/// The newest value of a series by its own time, so late data never replaces it. Connections write it and viewers
/// read it without a lock: at worst, a viewer sees a new value with the time of the one before.
/// </summary>
public sealed class LiveChannel(bool keepsTrend)
{
    public const int TrendPoints = 24;
    public const long TrendStep = 5 * UnixTime.Second;

    private readonly Sample<double>[]? _trend = keepsTrend ? new Sample<double>[TrendPoints] : null;

    /// <summary>0 until a value has come.</summary>
    public long Time { get; private set; }

    public double Value { get; private set; }

    /// <summary>The time between its last two values.</summary>
    public long Period { get; private set; }

    internal long Count { get; private set; }

    /// <summary>One value for each five seconds of the last two minutes, with null where there was none.</summary>
    public double?[] Trend(long now, long notBefore) =>
        [
            .. from back in Enumerable.Range(0, TrendPoints).Reverse()
            let step = (now / TrendStep) - back
            let sample = _trend?[step % TrendPoints] ?? default
            select sample.Time / TrendStep == step && sample.Time >= notBefore ? sample.Value : (double?)null,
        ];

    internal void ForgetBefore(long time)
    {
        (Time, Value, Period) = Time < time ? default : (Time, Value, Period);
        foreach (ref var sample in _trend.AsSpan())
        {
            sample = sample.Time < time ? default : sample;
        }
    }

    internal void Add(long time, double value)
    {
        Count++;
        if (time >= Time)
        {
            (Value, Period, Time) = (value, Time == 0 || time == Time ? Period : time - Time, time);
            _trend?[time / TrendStep % TrendPoints] = new(time, value);
        }
    }
}
