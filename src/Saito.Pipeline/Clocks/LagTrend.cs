using Saito.Storage;

namespace Saito.Pipeline.Clocks;

/// <summary>The straight line through a stream's lags, fitted by least squares as the stream goes on.</summary>
internal struct LagTrend
{
    // Steps this small may come from a backlog that changes its speed.
    private const double LeastJitter = UnixTime.Second / 10.0;

    // Jitter can tilt the line by about one standard deviation in this time.
    private const double JitterSpan = 5 * UnixTime.Second;

    private double _times;
    private double _lags;
    private double _timesSquared;
    private double _lagsSquared;
    private double _products;
    private double _steps;
    private double _stepsSquared;
    private double _lastLag;
    private double _duration;

    public int Count { get; private set; }

    /// <param name="time">Counted from the stream's start.</param>
    /// <param name="lag">Counted from the stream's first lag.</param>
    public void Add(double time, double lag)
    {
        var step = Count == 0 ? 0 : lag - _lastLag;
        Count++;
        _times += time;
        _lags += lag;
        _timesSquared += time * time;
        _lagsSquared += lag * lag;
        _products += time * lag;
        _steps += step;
        _stepsSquared += step * step;
        _lastLag = lag;
        _duration = time;
    }

    /// <summary>Whether the line is nearly level, and the lags lie close to it.</summary>
    /// <param name="gain">How fast the lag may shrink, in seconds a second.</param>
    /// <param name="loss">How fast the lag may grow.</param>
    /// <param name="allowJitter">Whether to allow also for as much slope and scatter as its jitter explains.</param>
    public readonly bool IsSteady(double gain, double loss, bool allowJitter)
    {
        var timeSpread = _timesSquared - (_times * _times / Count);
        var lagSpread = _lagsSquared - (_lags * _lags / Count);
        var slope = (_products - (_times * _lags / Count)) / timeSpread;
        var scatter = Math.Sqrt(Math.Max(0, lagSpread - (slope * slope * timeSpread)) / Count);

        var jitter = allowJitter ? Jitter() : 0;
        var slopeError = jitter / JitterSpan;
        var isLevel = slope >= -gain - slopeError && slope <= loss + slopeError;
        return isLevel && scatter <= (gain * _duration) + (2 * jitter);
    }

    /// <summary>The standard deviation of the network's delay, judged by the steps from each lag to the next.</summary>
    private readonly double Jitter()
    {
        var count = Count - 1;
        var variance = (_stepsSquared - (_steps * _steps / count)) / count;

        // A step holds the delays of two messages.
        var jitter = Math.Sqrt(Math.Max(0, variance) / 2);
        return jitter >= LeastJitter ? jitter : 0;
    }
}
