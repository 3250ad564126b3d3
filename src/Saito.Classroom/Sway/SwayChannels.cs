using Saito.Pipeline.Queries;
using Saito.Storage;

namespace Saito.Classroom.Sway;

/// <summary>Makes a trace out of whichever channels a device has.</summary>
public static class SwayChannels
{
    public const int MostSamples = 1_500_000;

    // Channels that are stamped on receipt never share a time exactly.
    private const long SameMoment = UnixTime.Second / 10;

    internal static readonly string[] Positions = ["cop_x", "cop_y", "head_x", "head_y"];

    /// <summary>The first that has readings: centre of pressure, corner cells or frames (given the mat's size), or the head. It blocks.</summary>
    /// <exception cref="RangeTooLongException">A channel has more than <see cref="MostSamples"/> in the range.</exception>
    public static IReadOnlyList<SwayPoint> Read(
        ReadingQuery query,
        string device,
        TimeRange range,
        MatSize? size = null,
        CancellationToken cancel = default
    )
    {
        var stored = new StoredSamples(query, device, range, MostSamples, cancel);
        var points = Pair(stored.Readings("cop_x"), stored.Readings("cop_y"), stored.Readings("load"));
        if (points.Count == 0 && size is { } mat)
        {
            points = FromCorners([.. MatLoad.CornerChannels.Select(stored.Readings)], mat);
            points =
                points.Count > 0
                    ? points
                    : [.. stored.Frames().Select(frame => MatLoad.OfGrid(frame.Value).At(frame.Time, mat))];
        }

        return points.Count > 0 ? points : Pair(stored.Readings("head_x"), stored.Readings("head_y"), []);
    }

    /// <summary>Joins channels, each in rising time, on the times of x.</summary>
    public static IReadOnlyList<SwayPoint> Pair(
        IEnumerable<Sample<double>> x,
        IEnumerable<Sample<double>> y,
        IEnumerable<Sample<double>> load
    )
    {
        using Nearest side = new(y, SameMoment),
            weight = new(load, UnixTime.Second);
        return
        [
            .. from sample in x
            let other = side.At(sample.Time)
            where other is not null
            select new SwayPoint(sample.Time, sample.Value, other.Value, weight.At(sample.Time)),
        ];
    }

    private static List<SwayPoint> FromCorners(IEnumerable<Sample<double>>[] corners, MatSize size)
    {
        using Nearest frontRight = new(corners[1], SameMoment),
            backLeft = new(corners[2], SameMoment),
            backRight = new(corners[3], SameMoment);
        var points = new List<SwayPoint>();
        foreach (var (time, frontLeft) in corners[0])
        {
            if ((frontRight.At(time), backLeft.At(time), backRight.At(time)) is ({ } second, { } third, { } fourth))
            {
                points.Add(MatLoad.OfCorners(frontLeft, second, third, fourth).At(time, size));
            }
        }

        return points;
    }

    /// <summary>Gives a channel's value nearest to each of a rising series of times.</summary>
    private sealed class Nearest(IEnumerable<Sample<double>> samples, long within) : IDisposable
    {
        private readonly IEnumerator<Sample<double>> _samples = samples.GetEnumerator();
        private Sample<double> _before = new(long.MinValue / 2, 0);
        private Sample<double> _after = new(long.MinValue / 2, 0);

        public double? At(long time)
        {
            while (_after.Time < time)
            {
                (_before, _after) = (_after, _samples.MoveNext() ? _samples.Current : new(long.MaxValue / 2, 0));
            }

            var nearest = time - _before.Time < _after.Time - time ? _before : _after;
            return Math.Abs(nearest.Time - time) <= within ? nearest.Value : null;
        }

        public void Dispose() => _samples.Dispose();
    }
}
