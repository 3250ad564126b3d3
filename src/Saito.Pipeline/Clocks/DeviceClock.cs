using Saito.Storage;

namespace Saito.Pipeline.Clocks;

/// <summary>
/// Works out from the times of receipt what a device's timestamps mean. A message that is not live is dated as well
/// as can be told, and a copy of its readings is held. If the next few seconds show a live stream on a wrong clock,
/// the held readings are watched again and moved. Any thread may call any member.
/// </summary>
internal sealed class DeviceClock(HoldingBudget budget)
{
    // Just under four seconds, so that the fifth reading at one a second decides, before any urgent alert is due.
    private const long Evidence = UnixTime.Second * 38 / 10;

    // A queue on the way also delays a stream evenly for a while. The rules still judge such readings as they are.
    private const long LongestQueue = 45 * UnixTime.Second;
    private const long EvidenceAgainstQueue = UnixTime.Minute;

    private const int DeliveriesIfValuesChange = 3;
    private const int DeliveriesIfIdentical = 5;
    private const int DeliveriesIfIdenticalAndSlow = 3;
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

    public ClockCorrection Current => _history.Current;

    /// <summary>Newest first. Null if the clock has always been right.</summary>
    public ClockCorrection[]? Corrections => _history.IsEmpty ? null : _history.All;

    public void Restore(ClockCorrection[] corrections) => _history.Restore(corrections);

    public ClockVerdict Judge(in SentTimes sent, long receivedAt)
    {
        // The usual case takes no lock. Two connections of one device could lose an update here, which does no harm.
        var current = _history.Current;
        var isRepeat = _repeated.IsRepeatedBy(sent, receivedAt);
        if (_doubtedAt == 0 && !isRepeat && sent.Newest != _stoppedAt && current.IsLive(sent, receivedAt))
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
        // Uploads that are hours apart, each as late as the last, are backlogs and no live stream.
        if (_doubtedAt != 0)
        {
            ExpireDoubts(receivedAt);
        }

        var isNewDelivery = _repeated.Add(sent, receivedAt);
        if (sent.Oldest == _stoppedAt && sent.Newest == _stoppedAt)
        {
            return new ClockVerdict { IsStopped = true };
        }

        if (isRepeat)
        {
            return JudgeRepeat(sent, receivedAt, isNewDelivery);
        }

        // A device has one clock, so whatever else it sent in between was a backlog.
        var current = _history.Current;
        if (current.IsLive(sent, receivedAt))
        {
            EndDoubt();
            return Live(current, sent, receivedAt);
        }

        // The backlog of a fast clock also passes through the present, so it has to be ruled out.
        var continues = _history.Continues(sent, receivedAt);
        if (Math.Abs(receivedAt - sent.End) <= ClockCorrection.Precision && !continues)
        {
            return Adopt(new ClockCorrection(), sent, receivedAt, rewatch: true);
        }

        var mayBeQueued = continues && current.LagOf(sent, receivedAt) <= LongestQueue;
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
    /// New values under an old timestamp show that the clock has stopped. Identical messages may just be one that is
    /// being sent again, so they are stored once. They are watched all the same, in case the child is in danger.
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

        if (_repeated.Deliveries >= DeliveriesIfValuesChange && _held.HasChangedValue(sent.Newest))
        {
            _stoppedAt = sent.Newest;
            return Settle(DateByReceipt(sent.Newest), rewatch: !isWatched) with { IsStopped = true };
        }

        // A slow sender's fifth message would come too late for a child in danger.
        var isSlow = receivedAt - _repeated.Since >= SlowRepeats;
        var deliveriesNeeded = isSlow ? DeliveriesIfIdenticalAndSlow : DeliveriesIfIdentical;

        // A list of samples never comes out the same twice.
        if (!isWatched && _repeated.Deliveries >= deliveriesNeeded && sent.Length == 0)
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
        var readings = DateBy(correction);
        _history.Add(correction);
        correction.NoteLive(sent, receivedAt);
        return Settle(readings, rewatch) with { Correction = correction };
    }

    /// <summary>The held readings that came from the clock that is now known, with their right times.</summary>
    private HeldReading[] DateBy(ClockCorrection correction)
    {
        List<HeldReading> readings = [];
        foreach (var reading in _held is null ? [] : _held.All)
        {
            // A backlog that an earlier correction could date was measured before the clock changed.
            var time = correction.Apply(reading.SentTime) + reading.SampleOffset;
            var age = reading.TimeByReceipt - time;
            if (age >= -StreamPace.Jitter && age <= (reading.WasCorrected ? StreamPace.LongestBatch : UnixTime.Day))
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
        _finder?.Reset();
        _held?.Clear();
    }
}
