using Saito.Storage;

namespace Saito.Pipeline.Clocks;

/// <summary>
/// Works out from the times of receipt what a device's timestamps mean. A message that does not look live is in doubt:
/// it gets the best time known so far, and a copy of its readings is held. If the next few seconds show a live stream
/// on a wrong clock, the held readings are watched again and moved. Any thread may call any member.
/// </summary>
internal sealed class DeviceClock(HoldingBudget budget)
{
    // Just under four seconds, so that the fifth reading at one a second decides, before any urgent alert is due.
    private const long Evidence = UnixTime.Second * 38 / 10;

    // A stream that falls this far behind may only be waiting in a queue. It is watched anyway, so there is no hurry.
    private const long LongestQueue = 45 * UnixTime.Second;
    private const long EvidenceAgainstQueue = UnixTime.Minute;

    private const int DeliveriesIfValuesChange = 3;
    private const int DeliveriesIfIdentical = 5;
    private const int DeliveriesToWatchSlowSender = 3;
    private const long SlowRepeats = 9 * UnixTime.Second;
    private const long HoldingTime = 15 * UnixTime.Minute;

    private readonly ClockHistory _history = new();
    private RepeatedTime _repeated;
    private long _stoppedAt;
    private long _watchedRepeat;

    // Made when the first message is in doubt.
    private LiveStreamFinder? _finder;
    private HeldReadings? _held;
    private List<HeldReadings>? _moving;

    // When the latest message in doubt arrived, or 0 if a live one has come since.
    private long _doubtedAt;

    // While the clock may have been set back, only a message with at most this lag ends the doubt.
    private long _mostLag = long.MaxValue;

    public ClockCorrection Current => _history.Current;

    /// <summary>Newest first. Null if the clock has always been right.</summary>
    public ClockCorrection[]? Corrections => _history.IsEmpty ? null : _history.All;

    public void Restore(ClockCorrection[] corrections) => _history.Restore(corrections);

    public ClockVerdict Judge(in SentTimes sent, long receivedAt)
    {
        // The usual case takes no lock. Two connections of one device could lose an update here, which does no harm.
        var current = _history.Current;
        var isRepeat = _repeated.IsRepeatedBy(sent, receivedAt);
        var isUsual = _doubtedAt == 0 && !isRepeat && sent.Newest != _stoppedAt;
        if (isUsual && current.IsLive(sent, receivedAt) && !current.MayBeSetBack(sent, receivedAt))
        {
            _repeated.Add(sent, receivedAt);
            return Live(current, sent, receivedAt);
        }

        lock (_history)
        {
            return JudgeUnusual(sent, receivedAt, isRepeat);
        }
    }

    /// <summary>Keeps the readings of a message that is in doubt.</summary>
    public void Hold(ReadOnlySpan<HeldReading> readings)
    {
        lock (_history)
        {
            _held ??= new HeldReadings(budget);
            _held.Add(readings);
        }
    }

    /// <summary>
    /// Notes that a reading was a duplicate or a conflict. The row at its time then belongs to another reading, and a
    /// move must leave it.
    /// </summary>
    public void NoteOutcome(in HeldReading written)
    {
        if (_held is null)
        {
            return;
        }

        lock (_history)
        {
            var isNoted = _held.TryNoteOutcome(written);
            for (var index = (_moving?.Count ?? 0) - 1; index >= 0 && !isNoted; index--)
            {
                isNoted = _moving![index].TryNoteOutcome(written);
            }
        }
    }

    /// <summary>
    /// Returns the readings that a verdict said to move, and stops holding them. Call it once the writer has stored
    /// them all.
    /// </summary>
    public HeldReading[] Release(HeldReadings move)
    {
        lock (_history)
        {
            var readings = move.All.ToArray();
            _moving!.Remove(move);
            move.Clear();
            return readings;
        }
    }

    /// <summary>Lets go of the held readings of a device that has gone quiet.</summary>
    public void ExpireDoubts(long now)
    {
        lock (_history)
        {
            if (now - _doubtedAt > HoldingTime)
            {
                EndDoubt();
            }
        }
    }

    private static ClockVerdict Live(ClockCorrection correction, in SentTimes sent, long receivedAt)
    {
        correction.NoteLive(sent, receivedAt);
        return new ClockVerdict { Correction = correction };
    }

    private ClockVerdict JudgeUnusual(in SentTimes sent, long receivedAt, bool isRepeat)
    {
        // Otherwise hourly uploads that are equally late would add up to a live stream.
        if (_doubtedAt != 0 && receivedAt - _doubtedAt > HoldingTime)
        {
            EndDoubt();
        }

        var isNewDelivery = _repeated.Add(sent, receivedAt);
        if (sent.Oldest == _stoppedAt && sent.Newest == _stoppedAt)
        {
            return new ClockVerdict { IsStopped = true };
        }

        var current = _history.Current;
        if (current.MayBeSetBack(sent, receivedAt))
        {
            _mostLag = Math.Min(_mostLag, current.MostLagUnlessSetBack(sent));
        }

        if (isRepeat)
        {
            return JudgeRepeat(sent, receivedAt, isNewDelivery);
        }

        if (!current.IsLive(sent, receivedAt))
        {
            return JudgeNotLive(current, sent, receivedAt);
        }

        if (current.LagOf(sent, receivedAt) > _mostLag)
        {
            return JudgeSetBack(current, sent, receivedAt);
        }

        // The clock is as it was, so the messages in doubt were a backlog or were sent again.
        EndDoubt();
        return Live(current, sent, receivedAt);
    }

    /// <summary>A stream that goes on from times that it has used already has had its clock set back.</summary>
    private ClockVerdict JudgeSetBack(ClockCorrection current, in SentTimes sent, long receivedAt)
    {
        _finder ??= new LiveStreamFinder();
        if (_finder.Add(sent, receivedAt, Evidence) is null)
        {
            return Late(sent, receivedAt) with { IsInDoubt = true };
        }

        return Adopt(current.AfterSetBack(sent), sent, receivedAt, rewatch: false);
    }

    private ClockVerdict JudgeNotLive(ClockCorrection current, in SentTimes sent, long receivedAt)
    {
        // A message dated now shows that the clock was set right, unless it is just part of a fast clock's backlog.
        var continues = _history.Continues(sent, receivedAt);
        if (Math.Abs(receivedAt - sent.End) <= ClockCorrection.Precision && !continues)
        {
            return Adopt(new ClockCorrection(), sent, receivedAt, rewatch: true);
        }

        var lag = current.LagOf(sent, receivedAt);
        var mayBeQueued = continues && lag <= LongestQueue && !current.HasDriftedTo(lag);
        _finder ??= new LiveStreamFinder();
        if (_finder.Add(sent, receivedAt, mayBeQueued ? EvidenceAgainstQueue : Evidence) is { } stream)
        {
            return Adopt(ClockCorrection.For(stream.LeastLag, stream.Divisor), sent, receivedAt, !mayBeQueued);
        }

        if (_finder.IsBacklog)
        {
            _held?.RemoveSentUpTo(sent.Newest);
        }

        return Late(sent, receivedAt) with
        {
            IsInDoubt = !_finder.IsBacklog,
        };
    }

    /// <summary>
    /// A timestamp that keeps coming shows that the clock has stopped. Identical messages may be just one that is
    /// being sent again, so it takes more of them to tell.
    /// </summary>
    private ClockVerdict JudgeRepeat(in SentTimes sent, long receivedAt, bool isNewDelivery)
    {
        var verdict = Late(sent, receivedAt) with { IsInDoubt = true };
        var isWatched = _watchedRepeat == sent.Newest;
        var isStamped =
            verdict.Correction is not { ChangesNothing: false } && !PossibleTimes.Contains(sent.End, receivedAt);
        if (!isNewDelivery || _held is null || isStamped || receivedAt - _repeated.Since < Evidence)
        {
            return verdict with { IsWatchedAtReceipt = isWatched };
        }

        var hasNewValues = _repeated.Deliveries >= DeliveriesIfValuesChange && _held.HasChangedValue(sent.Newest);
        if (hasNewValues || _repeated.Deliveries >= DeliveriesIfIdentical)
        {
            _stoppedAt = sent.Newest;
            return Settle(DateByReceipt(sent.Newest), rewatch: !isWatched) with { IsStopped = true };
        }

        // A slow sender's fifth message would come too late for a child in danger, so it is watched before then.
        var isSlow = receivedAt - _repeated.Since >= SlowRepeats;
        if (!isWatched && isSlow && _repeated.Deliveries >= DeliveriesToWatchSlowSender)
        {
            _watchedRepeat = sent.Newest;
            return verdict with { IsWatchedAtReceipt = true, Rewatch = DateByReceipt(sent.Newest) };
        }

        return verdict with
        {
            IsWatchedAtReceipt = isWatched,
        };
    }

    private ClockVerdict Late(in SentTimes sent, long receivedAt)
    {
        _doubtedAt = receivedAt;
        var correction = _history.ForLate(sent, receivedAt);
        correction?.Cover(sent.Oldest, sent.Newest);
        return new ClockVerdict { Correction = correction };
    }

    private ClockVerdict Adopt(ClockCorrection correction, in SentTimes sent, long receivedAt, bool rewatch)
    {
        var readings = DateBy(correction, correction.LagOf(sent, receivedAt));
        _history.Add(correction);
        correction.NoteLive(sent, receivedAt);
        return Settle(readings, rewatch) with { Correction = correction };
    }

    /// <summary>The held readings that came from the clock that is now known, with their right times.</summary>
    private HeldReading[] DateBy(ClockCorrection correction, long lag)
    {
        // A clock that is still a little fast dates its readings after their receipt.
        var leastAge = Math.Min(0, lag) - StreamPace.Jitter;
        List<HeldReading> readings = [];
        foreach (var reading in _held is null ? [] : _held.All)
        {
            var time = correction.Apply(reading.SentTime) + reading.SampleOffset;
            var age = reading.TimeByReceipt - time;

            // An old reading that an earlier correction could date was measured before the clock changed.
            var mostAge = reading.WasCorrected ? StreamPace.LongestBatch : UnixTime.Day;
            if (age >= leastAge && age <= mostAge)
            {
                correction.Cover(reading.SentTime, reading.SentTime);
                readings.Add(reading with { RightTime = time });
            }
        }

        return [.. readings];
    }

    private HeldReading[] DateByReceipt(long sentTime)
    {
        List<HeldReading> readings = [];
        foreach (var reading in _held!.All)
        {
            if (reading.SentTime == sentTime)
            {
                // A microsecond each keeps apart the readings that were received together.
                var readingsToCome = _held.All.Length - readings.Count;
                readings.Add(reading with { RightTime = reading.TimeByReceipt - readingsToCome });
            }
        }

        return [.. readings];
    }

    private ClockVerdict Settle(HeldReading[] readings, bool rewatch)
    {
        EndDoubt();
        var verdict = new ClockVerdict { Rewatch = rewatch ? readings : null };
        var move = new HeldReadings(budget);
        move.Add(Array.FindAll(readings, reading => reading.RightTime != reading.StoredTime));
        if (move.All.IsEmpty)
        {
            return verdict;
        }

        _moving ??= [];
        _moving.Add(move);
        return verdict with { Move = move };
    }

    private void EndDoubt()
    {
        _doubtedAt = 0;
        _mostLag = long.MaxValue;
        _finder?.Reset();
        _held?.Clear();
    }
}
