using Saito.Classroom.Sway;
using Saito.Pipeline.Queries;
using Saito.Storage;

namespace Saito.Tests.Sway;

public sealed class SwayTests
{
    // A circle of 1 cm radius, once in 2 s.
    private const double Speed = Math.PI;

    [Theory]
    [InlineData(100, 0)]
    [InlineData(100, 0.8)]
    [InlineData(25, 0.8)]
    [InlineData(8, 0)]
    public void ACircleHasItsKnownMeasuresAtAnyRateAndJitter(int hertz, double jitter)
    {
        var random = new Random(1);

        var sway = SwayAnalysis.Measure([
            .. Enumerable
                .Range(0, 60 * hertz)
                .Select(index => Circle((index + (jitter * random.NextDouble())) / hertz)),
        ])!;

        Assert.Equal(Speed, sway.MeanVelocityCmPerS, 0.03 * Speed);
        Assert.Equal(1, sway.RmsDistanceCm, 0.02);
        Assert.Equal(0.5, sway.MeanFrequencyHz!.Value, 0.01);
        Assert.InRange(sway.Trace.Count, SwayAnalysis.MostTracePoints / 2, SwayAnalysis.MostTracePoints);
    }

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public void GapsAndDropoutsAddNeitherPathNorTime(bool smooth)
    {
        var points = Enumerable
            .Range(0, 6000)
            .Where(index => index is < 2000 or >= 4100)
            .Select(index => index % 500 == 7 ? Circle(index / 100.0) with { X = 0, Y = 0 } : Circle(index / 100.0));

        var sway = SwayAnalysis.Measure([.. points], smooth)!;

        Assert.Equal((1, 1), (sway.Gaps, sway.Trace.Count(point => point.AfterGap)));
        Assert.Equal(39, sway.Seconds, 0.1);
        Assert.Equal(Speed, sway.MeanVelocityCmPerS, 0.01 * Speed);
    }

    [Theory]
    [InlineData(0, 100, 500)]
    [InlineData(900, 100, 500)]
    [InlineData(15, 1, 500)]
    [InlineData(100, 0.1, 500)]
    [InlineData(3000, 100, 2)]
    public void TooLittleDataOrAnEmptyMatGivesNoNumber(int samples, double hertz, double load) =>
        Assert.Null(
            SwayAnalysis.Measure([
                .. Enumerable.Range(0, samples).Select(index => Circle(index / hertz) with { Load = load }),
            ])
        );

    [Fact]
    public void AStillTraceHasNoFrequency()
    {
        var sway = SwayAnalysis.Measure([
            .. Enumerable.Range(0, 2000).Select(index => Circle(index / 100.0) with { X = 0.1, Y = 7.3 }),
        ])!;

        Assert.Equal(
            (0, 0, null, null),
            (sway.PathLengthCm, sway.EllipseAreaCm2, sway.MeanFrequencyHz, sway.RotationalFrequencyHz)
        );
    }

    [Fact]
    public void TheEllipseLiesAlongTheSway()
    {
        var sway = SwayAnalysis.Measure([
            .. Enumerable
                .Range(0, 2000)
                .Select(index => Circle(index / 100.0))
                .Select(point => point with { Y = point.X }),
        ])!;

        Assert.Equal(45, sway.Ellipse.AngleDegrees, 0.01);
        Assert.Equal(0, sway.Ellipse.SemiMinorCm, 0.01);
    }

    [Fact]
    public void FramesAndCornersGiveLoadAndCentre()
    {
        var size = new MatSize(80, 40);

        Assert.Equal(new SwayPoint(1, 10, -5, 400), MatLoad.OfCorners(100, 50, 150, 100).At(1, size));
        Assert.Equal(new SwayPoint(1, 10, 0, 400), MatLoad.OfGrid("[[0,100,null],[150,0,1.5E+2]]").At(1, size));
        Assert.Equal(default, MatLoad.OfGrid("[[0]]"));
    }

    [Fact]
    public void ARangeOverTheLimitIsRefused()
    {
        using var pipeline = new TestPipeline();
        pipeline.Send("""{"ts":1789999000,"hz":1,"cop_x":[1,2,3]}""");
        pipeline.Settle();

        Assert.Equal(3, Read(pipeline.Query, 3));
        Assert.Throws<RangeTooLongException>(() => Read(pipeline.Query, 2));
        static int Read(ReadingQuery query, int most) =>
            new StoredSamples(query, "band", TimeRange.All, most, default).Readings("cop_x").Count();
    }

    private static SwayPoint Circle(double second) =>
        new(
            TestPipeline.Now + (long)(second * UnixTime.Second),
            5 + Math.Cos(Speed * second),
            3 + Math.Sin(Speed * second)
        );
}
