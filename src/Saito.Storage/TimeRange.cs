namespace Saito.Storage;

/// <summary><see cref="From"/> ≤ time &lt; <see cref="To"/>, in <see cref="UnixTime"/>.</summary>
public readonly record struct TimeRange(long From, long To)
{
    public static TimeRange All => new(0, UnixTime.End);

    public bool IsEmpty => From >= To;

    /// <summary>A missing bound leaves that side open.</summary>
    public static TimeRange Between(DateTimeOffset? from, DateTimeOffset? to)
    {
        var start = from is null ? 0 : Bound(from.Value);
        var end = to is null ? UnixTime.End : Bound(to.Value);
        return new TimeRange(start, end);
    }

    public static TimeRange DayOf(long time) =>
        new(UnixTime.StartOfDay(time), UnixTime.StartOfDay(time) + UnixTime.Day);

    public bool Contains(long time) => time >= From && time < To;

    /// <summary>The part of this range that lies within the other, which may be empty.</summary>
    public TimeRange Within(TimeRange other) => new(Math.Max(From, other.From), Math.Min(To, other.To));

    public bool Overlaps(TimeRange other) => !Within(other).IsEmpty;

    // A bound between two microseconds rounds up, which keeps both comparisons true to what was asked.
    private static long Bound(DateTimeOffset time)
    {
        var roundUp = time.UtcTicks % TimeSpan.TicksPerMicrosecond == 0 ? 0 : 1;
        return Math.Clamp(UnixTime.From(time) + roundUp, 0, UnixTime.End);
    }
}
