using System.Text.Json.Serialization;
using Saito.Storage;

namespace Saito.Pipeline.Clocks;

/// <summary>
/// Turns a device's times into the server's, for one period in which its clock was not changed. The result for a
/// time never changes, so a message that is sent again gets the same key and is stored once.
/// </summary>
/// <param name="offset">What to add. It is 0 for a clock that is right.</param>
/// <param name="divisor">
/// How many times too fast the clock seems to run. Milliseconds since power-on are read as seconds, for example.
/// </param>
internal sealed class ClockCorrection(long offset = 0, long divisor = 1)
{
    /// <summary>
    /// A clock within this of the server's is not corrected, as the network can delay a message that long.
    /// </summary>
    public const long Tolerance = 10 * UnixTime.Second;

    /// <summary>A clock that was wrong counts as right again once it is within this of the server's.</summary>
    public const long Precision = 2 * UnixTime.Second;

    // Coarse enough that servers which measure the same clock nearly always agree.
    private const long OffsetStep = UnixTime.Second / 4;

    private long _newestLive;

    public long Offset => offset;

    public long Divisor => divisor;

    /// <summary>The oldest device time that it was applied to.</summary>
    public long From { get; set; } = long.MaxValue;

    /// <summary>The newest device time that it was applied to.</summary>
    public long To { get; set; } = long.MinValue;

    /// <summary>When it last fitted a message as it arrived, or 0.</summary>
    public long LastLive { get; set; }

    [JsonIgnore]
    public bool ChangesNothing => offset == 0;

    [JsonIgnore]
    public ClockFault Fault => new(divisor == 1 ? ClockFaultKind.SlowOrFast : ClockFaultKind.CountsUptime, offset);

    /// <summary>The correction for a clock whose messages arrive <paramref name="lag"/> after their times.</summary>
    public static ClockCorrection For(long lag, long divisor)
    {
        if (divisor == 1 && Math.Abs(lag) <= Precision)
        {
            return new ClockCorrection();
        }

        // The few extra microseconds keep these times off the whole milliseconds, and off those of the clock's
        // other periods. So two periods that overlap a little cause no conflict.
        var steps = (long)Math.Round((double)lag / OffsetStep);
        return new ClockCorrection((steps * OffsetStep) + 1 + (Math.Abs(steps) % 499), divisor);
    }

    public long Apply(long sent) => (divisor == 1 ? sent : sent / divisor) + offset;

    /// <summary>How long after its last sample a message arrived, if this correction is right for it.</summary>
    public long LagOf(in SentTimes sent, long receivedAt) => receivedAt - Apply(sent.Newest) - sent.Length;

    /// <summary>Whether this dates a message at about its time of receipt.</summary>
    public bool IsLive(in SentTimes sent, long receivedAt)
    {
        // A delay explains a lag, but not a step back in time. The clock may have been restarted.
        var mostLag = sent.Newest < _newestLive ? Precision : Tolerance;
        var lag = LagOf(sent, receivedAt);
        return lag <= mostLag && lag + sent.Length >= -Tolerance;
    }

    /// <summary>Whether this dates a message at a time when it could have been measured.</summary>
    public bool IsPossible(in SentTimes sent, long receivedAt) =>
        Apply(sent.Oldest) >= PossibleTimes.Earliest && Apply(sent.Newest) <= receivedAt + Tolerance;

    public void NoteLive(in SentTimes sent, long receivedAt)
    {
        Cover(sent.Oldest, sent.Newest);
        LastLive = receivedAt;
        _newestLive = sent.Newest;
    }

    public void Cover(long oldest, long newest)
    {
        From = Math.Min(From, oldest);
        To = Math.Max(To, newest);
    }
}
