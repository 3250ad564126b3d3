namespace Saito.Storage;

/// <summary><see cref="From"/> ≤ time &lt; <see cref="To"/>, in <see cref="UnixTime"/>.</summary>
public readonly record struct TimeRange(long From, long To)
{
    public static TimeRange All => new(0, UnixTime.End);

    public bool IsEmpty => From >= To;

    public static TimeRange Between(DateTimeOffset? from, DateTimeOffset? to) =>
        new(from is { } start ? Bound(start) : 0, to is { } end ? Bound(end) : UnixTime.End);

    public static TimeRange DayOf(long time) =>
        new(UnixTime.StartOfDay(time), UnixTime.StartOfDay(time) + UnixTime.Day);

    public bool Contains(long time) => time >= From && time < To;

    public TimeRange Within(TimeRange other) => new(Math.Max(From, other.From), Math.Min(To, other.To));

    // A bound between two microseconds rounds up, which keeps both comparisons true to what was asked.
    private static long Bound(DateTimeOffset time) =>
        Math.Clamp(UnixTime.From(time) + Math.Sign(time.UtcTicks % TimeSpan.TicksPerMicrosecond), 0, UnixTime.End);
}
