using Saito.Storage;

namespace Saito.Classroom.Alerts.Rules;

/// <summary>A level that follows about the last minute of the readings that it is given.</summary>
internal struct Baseline
{
    private const int FewestSamples = 3;

    // A sensor that is still finding the pulse gives low figures at first.
    private const int SettlingSamples = 5;
    private const long SettlingTime = 15 * UnixTime.Second;

    private long _first;
    private long _last;
    private long _samples;

    public double Level { get; private set; }

    public readonly bool IsKnown => _samples >= FewestSamples;

    /// <summary>Whether it rests on more than a sensor's first readings.</summary>
    public bool HasSettled { get; private set; }

    public void Add(long time, double value)
    {
        if (!HasSettled)
        {
            _first = _samples == 0 ? time : _first;
            HasSettled = _samples + 1 >= SettlingSamples && time - _first >= SettlingTime;
        }

        // At first this is the plain mean. Later, each reading weighs by the time that it covers.
        _samples++;
        var minutesCovered = (double)(time - _last) / UnixTime.Minute;
        var share = Math.Max(1.0 / _samples, Math.Min(0.25, minutesCovered));
        Level += share * (value - Level);
        _last = time;
    }
}
