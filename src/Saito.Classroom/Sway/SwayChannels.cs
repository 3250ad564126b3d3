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

    /// <summary>
    /// The first that has readings: centre of pressure, corner cells or frames (given the mat's size), or the head.
    /// It blocks.
    /// </summary>
    /// <exception cref="RangeTooLongException">A channel has more than <see cref="MostSamples"/>.</exception>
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
            if (points.Count == 0)
            {
                points = [.. stored.Frames().Select(frame => MatLoad.OfGrid(frame.Value).At(frame.Time, mat))];
            }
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
        using var sideways = new NearestSample(y, SameMoment);
        using var weight = new NearestSample(load, UnixTime.Second);
        var points = new List<SwayPoint>();
        foreach (var (time, back) in x)
        {
            if (sideways.At(time) is { } side)
            {
                points.Add(new SwayPoint(time, back, side, weight.At(time)));
            }
        }

        return points;
    }

    private static List<SwayPoint> FromCorners(IEnumerable<Sample<double>>[] corners, MatSize size)
    {
        using var frontRights = new NearestSample(corners[1], SameMoment);
        using var backLefts = new NearestSample(corners[2], SameMoment);
        using var backRights = new NearestSample(corners[3], SameMoment);
        var points = new List<SwayPoint>();
        foreach (var (time, frontLeft) in corners[0])
        {
            if (
                frontRights.At(time) is { } frontRight
                && backLefts.At(time) is { } backLeft
                && backRights.At(time) is { } backRight
            )
            {
                points.Add(MatLoad.OfCorners(frontLeft, frontRight, backLeft, backRight).At(time, size));
            }
        }

        return points;
    }
}
