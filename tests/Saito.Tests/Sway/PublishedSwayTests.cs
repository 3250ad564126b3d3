using System.Globalization;
using Saito.Classroom.Sway;
using Saito.Storage;

namespace Saito.Tests.Sway;

public sealed class PublishedSwayTests
{
    public PublishedSwayTests() => Assert.SkipUnless(Directory.Exists(Repository.Recordings), Repository.NoRecordings);

    [Fact]
    public void UnfilteredTrialsMatchThePublishedValues()
    {
        var channels = Recording
            .ForcePlate()
            .ToDictionary(
                recording => (recording.Device, recording.Channel),
                recording => recording.Readings.Select(reading => new Sample<double>(reading.Time, reading.Value))
            );
        var trials = Rows("bds-force-plate/expected.csv", skip: 1);

        Assert.Equal(12, trials.Count);
        foreach (var trial in trials)
        {
            var name = Path.GetFileNameWithoutExtension(trial[0]);
            var sway = SwayAnalysis.Measure(
                SwayChannels.Pair(channels[(name, "cop_x")], channels[(name, "cop_y")], channels[(name, "load")]),
                smooth: false
            )!;

            AssertNear(
                [.. trial[7..11], .. trial[12..18], trial[20]],
                [
                    sway.EllipseAreaCm2,
                    sway.MeanVelocityCmPerS,
                    sway.MeanFrequencyHz,
                    sway.PathLengthCm,
                    .. Distances(sway),
                    sway.RotationalFrequencyHz,
                ],
                1e-6
            );
        }
    }

    [Fact]
    public void TheNoisyPlateMatchesThePublishedValuesOnceSmoothed()
    {
        var sway = SwayAnalysis.Measure(NoisyPlate()[4000..7000])!;

        AssertNear(
            [
                .. Rows("amti-raw-plate/expected.csv", skip: 1)
                    .Select(row => row[1])
                    .Where(published => published.Length > 0),
            ],
            [sway.MeanVelocityCmPerS, .. Distances(sway), sway.EllipseAreaCm2, sway.RotationalFrequencyHz],
            0.02
        );
    }

    [Fact]
    public void TheNoisyPlatesDropoutsAreNotSway()
    {
        var points = NoisyPlate();

        var (whole, clean) = (SwayAnalysis.Measure(points)!, SwayAnalysis.Measure(points[3..^5])!);

        Assert.Equal(points.Count - 7, whole.Samples);
        Assert.Equal(clean.PathLengthCm, whole.PathLengthCm, 0.01 * clean.PathLengthCm);
    }

    private static double?[] Distances(SwayMeasures sway) =>
        [sway.MeanDistanceCm, sway.RmsDistanceCm, sway.RmsApCm, sway.RmsMlCm, sway.RangeApCm, sway.RangeMlCm];

    private static List<SwayPoint> NoisyPlate() =>
        Rows("amti-raw-plate/test.csv", skip: 35)
            .ConvertAll(row =>
                Number(row[5]) is var load && load > 0
                    ? new SwayPoint(
                        TestPipeline.Now + (long)(Number(row[0]) * 10_000),
                        100 * Number(row[6]) / load,
                        100 * Number(row[7]) / load,
                        load
                    )
                    : new SwayPoint(TestPipeline.Now + (long)(Number(row[0]) * 10_000), 0, 0, load)
            );

    private static void AssertNear(string[] expected, double?[] actual, double share)
    {
        Assert.Equal(expected.Length, actual.Length);
        var errors = expected.Zip(actual, (text, value) => Math.Abs((value!.Value / Number(text)) - 1)).ToList();
        TestContext.Current.TestOutputHelper!.WriteLine($"Largest relative error: {errors.Max():G2}");
        Assert.All(errors, error => Assert.InRange(error, 0, share));
    }

    private static List<string[]> Rows(string path, int skip) =>
        [.. File.ReadLines(Path.Combine(Repository.Recordings, path)).Skip(skip).Select(line => line.Split(','))];

    private static double Number(string text) => double.Parse(text, CultureInfo.InvariantCulture);
}
