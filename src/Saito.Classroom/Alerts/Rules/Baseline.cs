using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>A level that follows about the last minute of the readings that it is given.</summary>
internal struct Baseline
{
    private const int FewestSamples = 3;

    private long _last;
    private long _samples;

    public double Level { get; private set; }

    public readonly bool IsKnown => _samples >= FewestSamples;

    public void Add(long time, double value)
    {
        // At first this is the plain mean. Later, each reading weighs by the time that it covers.
        _samples++;
        var minutesCovered = (double)(time - _last) / UnixTime.Minute;
        var share = Math.Max(1.0 / _samples, Math.Min(0.25, minutesCovered));
        Level += share * (value - Level);
        _last = time;
    }
}
