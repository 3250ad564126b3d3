namespace Saito.Storage.School;

/// <summary>A spell of steady shaking of a student's wrist in a lesson.</summary>
public sealed record ShakingBoutRow
{
    public required long StudentId { get; init; }

    public required long FromTime { get; init; }

    public required long ToTime { get; init; }

    public required int SteadySeconds { get; init; }

    public required double Hertz { get; init; }

    /// <summary>In g RMS.</summary>
    public required double Strength { get; init; }

    public required bool RaisedAlert { get; init; }
}
