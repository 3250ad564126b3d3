namespace Saito.Pipeline.Clocks;

/// <summary>The straight line through a stream's lags, fitted by least squares as the stream goes on.</summary>
internal struct LagTrend
{
    private double _times;
    private double _lags;
    private double _timesSquared;
    private double _lagsSquared;
    private double _products;
    private double _duration;

    public int Count { get; private set; }

    /// <param name="time">Counted from the stream's start.</param>
    /// <param name="lag">Counted from the stream's first lag.</param>
    public void Add(double time, double lag)
    {
        Count++;
        _times += time;
        _lags += lag;
        _timesSquared += time * time;
        _lagsSquared += lag * lag;
        _products += time * lag;
        _duration = time;
    }

    /// <summary>Whether the lags neither drift nor scatter by more than a share of the time that has passed.</summary>
    public readonly bool IsSteady(double share)
    {
        var timeSpread = _timesSquared - (_times * _times / Count);
        var slope = (_products - (_times * _lags / Count)) / timeSpread;
        var variance = (_lagsSquared - (_lags * _lags / Count)) / Count;
        var allowedScatter = share * _duration;
        return Math.Abs(slope) <= share && variance <= allowedScatter * allowedScatter;
    }
}
