namespace Saito.Classroom.Sway;

/// <summary>A point to draw, in cm from the centre of the trace.</summary>
public readonly record struct TracePoint(double X, double Y, bool AfterGap);

/// <summary>The 95% prediction ellipse about the centre of the trace.</summary>
/// <param name="AngleDegrees">That of its major axis, from x towards y.</param>
public sealed record SwayEllipse(double SemiMajorCm, double SemiMinorCm, double AngleDegrees);

/// <summary>docs/sway.md defines each measure.</summary>
/// <param name="Samples">How many samples were used, before any resampling.</param>
/// <param name="Seconds">The time that they cover, without the gaps.</param>
/// <param name="MeanFrequencyHz">Null if nothing moved, or no segment without a gap is long enough.</param>
public sealed record SwayMeasures(
    int Samples,
    double Seconds,
    int Gaps,
    double PathLengthCm,
    double MeanVelocityCmPerS,
    double MeanDistanceCm,
    double RmsDistanceCm,
    double RmsApCm,
    double RmsMlCm,
    double RangeApCm,
    double RangeMlCm,
    double FarthestFromSettledCm,
    double EllipseAreaCm2,
    double? MeanFrequencyHz,
    double? RotationalFrequencyHz,
    SwayEllipse Ellipse,
    IReadOnlyList<TracePoint> Trace
);
