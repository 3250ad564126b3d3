using System.Text.Json.Serialization;
using Saito.Storage;

namespace Saito.Pipeline.Clocks;

/// <summary>
/// Turns a device's times into the server's, for one period in which its clock was not changed. A time always gives
/// the same result, so a message that is sent again gets the same key and is stored once.
/// </summary>
/// <param name="offset">What to add. It is 0 for a clock that is right.</param>
/// <param name="divisor">
/// What to divide by first. It is 1,000 for milliseconds since power-on, which were read as seconds.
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

    // A smaller growth in lag is put down to the network.
    private const long SmallestSetBack = UnixTime.Second * 4 / 10;

    private const long NudgedLength = UnixTime.Minute;
    private const long LargestNudge = 499;

    private long _newestLive;
    private long _liveLag;

    public long Offset => offset;

    public long Divisor => divisor;

    /// <summary>The oldest device time that it was applied to.</summary>
    public long From { get; set; } = long.MaxValue;

    /// <summary>The newest device time that it was applied to.</summary>
    public long To { get; set; } = long.MinValue;

    /// <summary>When it last fitted a message as it arrived, or 0.</summary>
    public long LastLive { get; set; }

    /// <summary>
    /// The microseconds that are added to the times that came round again when the clock was set back a little.
    /// They keep the new readings off the keys of the earlier ones.
    /// </summary>
    public long Nudge { get; init; }

    /// <summary>The newest device time that gets the <see cref="Nudge"/>.</summary>
    public long NudgedUntil { get; init; }

    [JsonIgnore]
    public bool ChangesNothing => offset == 0 && Nudge == 0;

    [JsonIgnore]
    public ClockFault Fault => new(divisor == 1 ? ClockFaultKind.SlowOrFast : ClockFaultKind.CountsUptime, offset);

    /// <summary>The correction for a clock whose messages arrive <paramref name="lag"/> after their times.</summary>
    public static ClockCorrection For(long lag, long divisor)
    {
        if (divisor == 1 && Math.Abs(lag) <= Precision)
        {
            return new ClockCorrection();
        }

        // Each offset gets a few microseconds of its own, so that two periods which overlap never share a key.
        var steps = (long)Math.Round((double)lag / OffsetStep);
        return new ClockCorrection((steps * OffsetStep) + 1 + (Math.Abs(steps) % 499), divisor);
    }

    /// <summary>The correction for this same clock, once it has been set back by too little to correct.</summary>
    public ClockCorrection AfterSetBack(in SentTimes sent) =>
        new(offset, divisor) { Nudge = (Nudge % LargestNudge) + 1, NudgedUntil = sent.End + Tolerance };

    public long Apply(long sent)
    {
        var time = (divisor == 1 ? sent : sent / divisor) + offset;
        var isNudged = sent <= NudgedUntil && sent > NudgedUntil - NudgedLength;
        return isNudged ? time + Nudge : time;
    }

    /// <summary>How long after its last sample a message arrived, if this correction is right for it.</summary>
    public long LagOf(in SentTimes sent, long receivedAt) => receivedAt - Apply(sent.Newest) - sent.Length;

    /// <summary>Whether this dates a message at about its time of receipt.</summary>
    public bool IsLive(in SentTimes sent, long receivedAt)
    {
        // The network can make a message late, but not older than the one before. That one gets less leeway.
        var mostLag = sent.Newest < _newestLive ? Precision : Tolerance;
        var lag = LagOf(sent, receivedAt);
        return lag <= mostLag && lag + sent.Length >= -Tolerance;
    }

    /// <summary>Whether a message's times have come round again, as they do when a clock is set back.</summary>
    public bool MayBeSetBack(in SentTimes sent, long receivedAt) =>
        sent.Overlap > 0 && LastLive != 0 && LagOf(sent, receivedAt) > MostLagUnlessSetBack(sent);

    /// <summary>
    /// If the clock was set back, the lag stays higher by at least the overlap. If an old message was only sent again,
    /// the lag returns to what it was. This lies between the two.
    /// </summary>
    public long MostLagUnlessSetBack(in SentTimes sent) =>
        _liveLag + Math.Max(SmallestSetBack, sent.Overlap / divisor / 2);

    /// <summary>Whether a wrong clock has fallen behind little by little, as one that runs slow does.</summary>
    public bool HasDriftedTo(long lag) => offset != 0 && lag - _liveLag <= Precision;

    /// <summary>Whether this dates a message at a time when it could have been measured.</summary>
    public bool IsPossible(in SentTimes sent, long receivedAt) =>
        Apply(sent.Oldest) >= PossibleTimes.Earliest && Apply(sent.Newest) <= receivedAt + Tolerance;

    public void NoteLive(in SentTimes sent, long receivedAt)
    {
        Cover(sent.Oldest, sent.Newest);
        LastLive = receivedAt;
        _newestLive = sent.Newest;
        _liveLag = LagOf(sent, receivedAt);
    }

    public void Cover(long oldest, long newest)
    {
        From = Math.Min(From, oldest);
        To = Math.Max(To, newest);
    }
}
