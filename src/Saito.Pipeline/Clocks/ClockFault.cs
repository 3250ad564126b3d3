using Saito.Storage;

namespace Saito.Pipeline.Clocks;

internal enum ClockFaultKind
{
    Unreadable,
    NotSet,
    Stopped,
    CountsUptime,
    SlowOrFast,
}

/// <summary>What is wrong with a device's clock.</summary>
/// <param name="Kind">The cause.</param>
/// <param name="Offset">How far a slow clock is behind. It is negative for a fast one.</param>
internal readonly record struct ClockFault(ClockFaultKind Kind, long Offset = 0)
{
    private const long Hour = 60 * UnixTime.Minute;
    private const long Year = 365 * UnixTime.Day;

    /// <summary>For staff, such as "its clock is 8 hours slow".</summary>
    public string Description =>
        Kind switch
        {
            ClockFaultKind.Unreadable => "its times cannot be read",
            ClockFaultKind.NotSet => "its clock is not set",
            ClockFaultKind.Stopped => "its clock has stopped",
            ClockFaultKind.CountsUptime => "its clock counts the time since it was switched on",
            _ => $"its clock is {Describe(Math.Abs(Offset))} {(Offset > 0 ? "slow" : "fast")}",
        };

    // "1 hour" points to a wrong time zone, so hours start at 59 minutes.
    private static string Describe(long length) =>
        length switch
        {
            < 2 * UnixTime.Minute => Count(length, UnixTime.Second, "second"),
            < 59 * UnixTime.Minute => Count(length, UnixTime.Minute, "minute"),
            < 2 * UnixTime.Day => Count(length, Hour, "hour", decimals: 1),
            < Year => Count(length, UnixTime.Day, "day"),
            _ => Count(length, Year, "year"),
        };

    private static string Count(long length, long unit, string name, int decimals = 0)
    {
        var count = Math.Round((double)length / unit, decimals);
        return FormattableString.Invariant($"{count} {name}{(count == 1 ? "" : "s")}");
    }
}
