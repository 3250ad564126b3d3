namespace Saito.Harness;

/// <summary>A way in which real devices' clocks go wrong.</summary>
/// <param name="Flag">What staff should be told.</param>
/// <param name="Ts">The JSON for "ts", from the stream's start in Unix milliseconds and the milliseconds since.</param>
public sealed record WrongClock(string Flag, Func<long, long, object> Ts)
{
    private const long Hour = 3_600_000;
    private const long Day = 24 * Hour;

    /// <summary>The school is in Los Angeles. Each clock that changes does so in its stream's eighth second.</summary>
    public static readonly Dictionary<string, WrongClock> All = new()
    {
        ["20-seconds-slow"] = new("20 seconds slow", (start, since) => start + since - 20_000),
        ["65-seconds-slow"] = new("65 seconds slow", (start, since) => start + since - 65_000),
        ["an-hour-slow"] = new("1 hour slow", (start, since) => start + since - Hour),
        ["years-slow"] = new("3 years slow", (start, since) => start + since - (1_100 * Day)),
        ["local-time-west"] = new("8 hours slow", (start, since) => start + since - (8 * Hour)),
        ["local-time-east"] = new("5.5 hours fast", (start, since) => start + since + (11 * Hour / 2)),
        ["utc-without-zone"] = new("hours fast", (start, since) =>
            $"\"{DateTimeOffset.FromUnixTimeMilliseconds(start + since):yyyy-MM-dd'T'HH:mm:ss.fff}\""
        ),
        ["5-minutes-fast"] = new("5 minutes fast", (start, since) => start + since + 300_000),
        ["restarts-in-2000"] = new("not set", (_, since) => 946_684_805 + (since % 7_000 / 1000)),
        ["restarts-in-2021"] = new("not set", (_, since) => 1_609_459_205 + (since % 7_000 / 1000)),
        ["restarts-at-its-build"] = new("years slow", (_, since) => 1_686_830_400_000 + AfterChange(since)),
        ["uptime-milliseconds"] = new("switched on", (_, since) => (13 * Day) + since),
        ["uptime-microseconds"] = new("switched on", (_, since) => ((13 * Day) + since) * 1000),
        ["frozen"] = new("stopped", (start, _) => start - Hour),
        ["freezes"] = new("stopped", (start, since) => start + Math.Min(since, 7_000)),
        ["set-back"] = new("65 seconds slow", (start, since) => start + since - (since < 7_000 ? 0 : 65_000)),
        ["fast-then-right"] = new("5 minutes fast", (start, since) => start + since + (since < 7_000 ? 300_000 : 0)),
        ["fast-then-nearly-right"] = new("5 seconds slow", (start, since) =>
            start + since + (since < 7_000 ? 300_000 : -5_000)
        ),
    };

    private static long AfterChange(long since) => since < 7_000 ? since : since - 7_000;
}
