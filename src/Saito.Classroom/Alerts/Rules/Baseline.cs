using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>A level that follows about the last minute of readings. Readings that it is not shown leave it where it was.</summary>
internal struct Baseline
{
    private const int FewestSamples = 3;

    private long _last;
    private long _samples;

    public double Level { get; private set; }

    public readonly bool IsKnown => _samples >= FewestSamples;

    public void Add(long time, double value)
    {
        var share = Math.Max(1.0 / ++_samples, Math.Min(0.25, (double)(time - _last) / UnixTime.Minute));
        Level += share * (value - Level);
        _last = time;
    }
}
