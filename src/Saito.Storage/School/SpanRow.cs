namespace Saito.Storage.School;

/// <summary>A row that holds for a span of time. While it lasts, its end is <see cref="UnixTime.End"/>.</summary>
public abstract record SpanRow : SchoolRow
{
    public required long ClassId { get; init; }

    public required long FromTime { get; init; }

    public long ToTime { get; init; } = UnixTime.End;

    public TimeRange Range => new(FromTime, ToTime);

    public bool IsOpen => ToTime == UnixTime.End;
}
