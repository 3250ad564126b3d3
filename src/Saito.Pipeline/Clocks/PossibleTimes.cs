using Saito.Storage;

namespace Saito.Pipeline.Clocks;

/// <summary>What one time says about the clock that gave it, with no other message to compare.</summary>
internal static class PossibleTimes
{
    /// <summary>2000-01-01.</summary>
    public const long Earliest = 946_684_800 * UnixTime.Second;

    /// <summary>A time that is further ahead of the server's clock is never stored.</summary>
    public const long MaxLead = 10 * UnixTime.Minute;

    // 2023-01-01. A later New Year's Day may well be a real backlog, so only a live stream can show it to be wrong.
    private const long EndOfPowerOnDates = 1_672_531_200 * UnixTime.Second - UnixTime.Day;

    public static bool Contains(long time, long now) => time >= Earliest && time <= now + MaxLead;

    /// <summary>Whether nobody has set the clock: it counts from 1970, or from a board's first day.</summary>
    public static bool IsUnset(long time, TimeZoneInfo zone)
    {
        if (time >= EndOfPowerOnDates)
        {
            return false;
        }

        if (time < Earliest)
        {
            return true;
        }

        var utc = UnixTime.ToDateTime(time);
        return utc.DayOfYear == 1 || TimeZoneInfo.ConvertTimeFromUtc(utc, zone).DayOfYear == 1;
    }
}
