namespace Saito.Storage;

/// <summary>Saito's unit of time: microseconds since 1970-01-01 UTC.</summary>
public static class UnixTime
{
    public const long Second = 1_000_000;
    public const long Minute = 60 * Second;
    public const long Day = 86_400 * Second;

    /// <summary>9999-01-01, which is later than any reading and still a valid date in both databases.</summary>
    public const long End = 253_370_764_800 * Second;

    public static long From(DateTimeOffset time) =>
        (time.UtcTicks - DateTime.UnixEpoch.Ticks) / TimeSpan.TicksPerMicrosecond;

    public static long UnixNow(this TimeProvider clock) => From(clock.GetUtcNow());

    public static DateTime ToDateTime(long time) => DateTime.UnixEpoch.AddTicks(time * TimeSpan.TicksPerMicrosecond);

    public static long StartOfDay(long time) => time - (time % Day);
}
