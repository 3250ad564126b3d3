using Saito.Storage;

namespace Saito.Classroom.Sway;

/// <summary>Gives a channel's value nearest to each of a rising series of times.</summary>
internal sealed class NearestSample(IEnumerable<Sample<double>> samples, long within) : IDisposable
{
    // Halved, so that the distance to any real time does not overflow.
    private static readonly Sample<double> BeforeAll = new(long.MinValue / 2, 0);
    private static readonly Sample<double> AfterAll = new(long.MaxValue / 2, 0);

    private readonly IEnumerator<Sample<double>> _samples = samples.GetEnumerator();
    private Sample<double> _before = BeforeAll;
    private Sample<double> _after = BeforeAll;

    public double? At(long time)
    {
        while (_after.Time < time)
        {
            _before = _after;
            _after = _samples.MoveNext() ? _samples.Current : AfterAll;
        }

        var nearest = time - _before.Time < _after.Time - time ? _before : _after;
        return Math.Abs(nearest.Time - time) <= within ? nearest.Value : null;
    }

    public void Dispose() => _samples.Dispose();
}
