using Saito.Classroom.Sway;

namespace Saito.Classroom.Reports;

/// <summary>
/// The section <c>Mat</c> of the configuration: the size of mats that send frames or corner loads rather than a centre
/// of pressure.
/// </summary>
public sealed record MatOptions
{
    public double? LengthCm { get; init; }

    public double? WidthCm { get; init; }

    public MatSize? Size() => LengthCm > 0 && WidthCm > 0 ? new MatSize(LengthCm.Value, WidthCm.Value) : null;
}
