using System.Runtime.InteropServices;
using Saito.Pipeline.Clocks;
using Saito.Pipeline.Devices;
using Saito.Pipeline.Payloads;
using Saito.Pipeline.Records;
using Saito.Storage;
using Saito.Storage.Catalog;

namespace Saito.Pipeline.Ingest;

/// <summary>Gives a decoded message's readings their times on the server's clock.</summary>
internal sealed class MessageDating(
    Record record,
    WatchedReadings watched,
    DeviceDirectory directory,
    TimeZoneInfo zone
)
{
    private readonly ReceiptStamps _stamps = new(record);
    private readonly List<HeldReading> _held = [];
    private readonly List<ReadingMove> _moves = [];

    // One device's moments, by how they are dated. Each kind keeps its own spacing, as the kinds can be decades apart.
    private readonly List<Moment> _timestamped = [];
    private readonly List<RecordRange> _fromReceipt = [];
    private readonly List<RecordRange> _unset = [];
    private readonly List<RecordRange> _unusable = [];

    private long _receivedAt;
    private IntakeUse _use;
    private bool _isResent;
    private bool _hasReplacedTimes;

    public void Date(Message message, IntakeUse use, bool isResent)
    {
        _receivedAt = message.ReceivedAt;
        _use = use;
        _isResent = isResent;
        _hasReplacedTimes = false;

        // A gateway's message can be about several devices, and each has a clock of its own.
        var moments = message.Moments;
        var start = 0;
        for (var end = 1; end <= moments.Length; end++)
        {
            if (end == moments.Length || moments[end].Device != moments[start].Device)
            {
                Date(moments[start].Device, moments[start..end]);
                start = end;
            }
        }

        if (_hasReplacedTimes)
        {
            RejectTimesStillWrong(message);
        }
    }

    /// <summary>Call it once the record is in the journal, as it may hold some of the readings to move.</summary>
    public void QueueMoves()
    {
        foreach (var move in _moves)
        {
            directory.Moves.Enqueue(move);
        }

        _moves.Clear();
    }

    private void Date(Device device, ReadOnlySpan<Moment> moments)
    {
        var sent = SentTimes.None;
        var oldestOffset = 0L;
        var newestOffset = long.MinValue;
        _timestamped.Clear();
        _fromReceipt.Clear();
        _unset.Clear();
        foreach (ref readonly var moment in moments)
        {
            if (moment.Kind == TimeKind.None)
            {
                DateAtReceipt(moment);
            }
            else if (moment.Kind == TimeKind.FromReceipt)
            {
                record.ShiftTimes(moment.Range, moment.Time);
                _fromReceipt.Add(moment.Range);
                oldestOffset = Math.Min(oldestOffset, moment.Time);
                newestOffset = Math.Max(newestOffset, moment.Time);
            }
            else if (PossibleTimes.IsUnset(moment.Time, zone))
            {
                record.ShiftTimes(moment.Range, moment.Time);
                _unset.Add(moment.Range);
            }
            else
            {
                _timestamped.Add(moment);
                sent = sent.With(moment.Time, moment.Length);
            }
        }

        if (_fromReceipt.Count > 0)
        {
            DateFromReceipt(oldestOffset, newestOffset);
        }

        if (_unset.Count > 0)
        {
            ReplaceTimes(device, _unset, new ClockFault(ClockFaultKind.NotSet));
        }

        if (_timestamped.Count > 0)
        {
            DateByClock(device, sent with { Overlap = NoteOverlap(sent), IsResent = _isResent });
        }
    }

    /// <summary>
    /// Compares a message with the last one of its first channel. A sound device's channels often overlap each other,
    /// but each of them only goes forward.
    /// </summary>
    private long NoteOverlap(in SentTimes sent)
    {
        var range = _timestamped[0].Range;
        var hasRows = range.To.Rows > range.From.Rows;
        var hasFrames = range.To.Frames > range.From.Frames;
        if (_isResent || (!hasRows && !hasFrames))
        {
            return 0;
        }

        var slot = hasRows ? record.Rows[range.From.Rows].Slot : record.Frames[range.From.Frames].Slot;
        var series = record.Series[slot];
        var firstNewTime = series.LastSentTime + 1;
        series.LastSentTime = sent.End;
        return Math.Max(0, firstNewTime - sent.Oldest);
    }

    private void DateAtReceipt(in Moment moment)
    {
        if (moment.Length > 0)
        {
            _stamps.EndAt([moment.Range], _receivedAt);
        }
        else
        {
            _stamps.Stamp(moment.Range, _receivedAt);
        }
    }

    private void DateFromReceipt(long oldestOffset, long newestOffset)
    {
        if (oldestOffset < 0)
        {
            _stamps.EndAt(_fromReceipt, _receivedAt + newestOffset);
            return;
        }

        foreach (var range in _fromReceipt)
        {
            _stamps.Stamp(range, _receivedAt);
        }
    }

    private void DateByClock(Device device, in SentTimes sent)
    {
        var before = device.Clock.Current;
        var verdict = device.Clock.Judge(sent, _receivedAt);
        var correction = verdict.Correction is { ChangesNothing: false } ? verdict.Correction : null;
        if (device.Clock.Current != before)
        {
            directory.CountClockChange();
        }

        if (verdict.Rewatch is not null)
        {
            Rewatch(device, verdict.Rewatch);
        }

        if (verdict.Move is not null)
        {
            _moves.Add(new ReadingMove(device, verdict.Move));
        }

        if (verdict.IsInDoubt)
        {
            CopyReadings(sent, wasCorrected: correction is not null);
        }

        ApplyClock(device, sent, verdict, correction);
        if (verdict.IsInDoubt)
        {
            HoldCopies(device);
        }
    }

    private void ApplyClock(Device device, in SentTimes sent, in ClockVerdict verdict, ClockCorrection? correction)
    {
        var end = long.MinValue;
        _unusable.Clear();
        foreach (ref readonly var moment in CollectionsMarshal.AsSpan(_timestamped))
        {
            var start = correction?.Apply(moment.Time) ?? moment.Time;
            record.ShiftTimes(moment.Range, start);
            if (verdict.IsStopped || !PossibleTimes.Contains(start, _receivedAt - moment.Length))
            {
                _unusable.Add(moment.Range);
            }
            else
            {
                end = Math.Max(end, start + moment.Length);
            }
        }

        if (correction is { Offset: not 0 })
        {
            device.FlagClock(correction.Fault, _receivedAt);
        }

        if (verdict.IsWatchedAtReceipt)
        {
            device.FlagClock(new ClockFault(ClockFaultKind.Stopped), _receivedAt);
        }

        if (_unusable.Count > 0)
        {
            var kind = verdict.IsStopped ? ClockFaultKind.Stopped : ClockFaultKind.SlowOrFast;
            ReplaceTimes(device, _unusable, new ClockFault(kind, _receivedAt - sent.End));
        }

        var isAhead = end > _receivedAt + UnixTime.Second;
        if (isAhead || (verdict.IsWatchedAtReceipt && _unusable.Count == 0))
        {
            WatchAtReceipt(correction, end);
        }
    }

    /// <summary>A reading from the future would hide those that follow it, so the watchers never get one.</summary>
    private void WatchAtReceipt(ClockCorrection? correction, long end)
    {
        foreach (var moment in _timestamped)
        {
            // A far older moment of the same message is a backlog, and is not shifted with the rest.
            var start = correction?.Apply(moment.Time) ?? moment.Time;
            var isOwnBatch = start + moment.Length >= Math.Min(_receivedAt + UnixTime.Second, end - UnixTime.Minute);
            if (isOwnBatch && start + moment.Length <= end)
            {
                watched.Shift(moment.Range, _receivedAt - end);
            }
        }
    }

    private void ReplaceTimes(Device device, List<RecordRange> ranges, ClockFault fault)
    {
        device.FlagClock(fault, _receivedAt);
        _stamps.EndAt(ranges, _receivedAt);
        _hasReplacedTimes = true;
    }

    private void Rewatch(Device device, HeldReading[] readings)
    {
        foreach (var reading in readings.Where(reading => reading.IsWatched))
        {
            var slot = record.SlotOf(directory.Get(new SeriesName(device.Name, reading.Channel)));
            var time = Math.Min(reading.RightTime, _receivedAt);
            if (reading.Grid is null)
            {
                watched.Add(new Row(slot, time, reading.Value));
            }
            else
            {
                watched.Add(new FrameRow(slot, time, reading.Grid));
            }
        }
    }

    /// <summary>Copies the readings while their times still count from their moment's start.</summary>
    private void CopyReadings(in SentTimes sent, bool wasCorrected)
    {
        var startByReceipt = _receivedAt - sent.Length;
        _held.Clear();
        foreach (var moment in _timestamped)
        {
            var common = new HeldReading
            {
                Channel = "",
                SentTime = moment.Time,
                TimeByReceipt = startByReceipt,
                WasCorrected = wasCorrected,
                IsWatched = _use != IntakeUse.Share,
                Outcome = _use == IntakeUse.Watch ? WriteOutcome.NotWritten : WriteOutcome.Inserted,
            };
            foreach (var row in record.RowsIn(moment.Range))
            {
                _held.Add(
                    common with
                    {
                        Channel = record.Series[row.Slot].Channel,
                        Value = row.Value,
                        SampleOffset = row.Time,
                        TimeByReceipt = startByReceipt + row.Time,
                    }
                );
            }

            foreach (var frame in record.FramesIn(moment.Range))
            {
                _held.Add(common with { Channel = record.Series[frame.Slot].Channel, Grid = frame.Grid });
            }
        }
    }

    /// <summary>Adds to the copies the times that the readings have now been given.</summary>
    private void HoldCopies(Device device)
    {
        var copies = CollectionsMarshal.AsSpan(_held);
        var index = 0;
        foreach (var moment in _timestamped)
        {
            foreach (var row in record.RowsIn(moment.Range))
            {
                copies[index++].StoredTime = row.Time;
            }

            foreach (var frame in record.FramesIn(moment.Range))
            {
                copies[index++].StoredTime = frame.Time;
            }
        }

        device.Clock.Hold(copies);
    }

    private void RejectTimesStillWrong(Message message)
    {
        var rows = record.Rows[message.Start.Rows..];
        var frames = record.Frames[message.Start.Frames..];
        var wrong = rows.RemoveAll(row => row.Time < PossibleTimes.Earliest);
        wrong += frames.RemoveAll(frame => frame.Time < PossibleTimes.Earliest);
        if (wrong == 0)
        {
            return;
        }

        record.Truncate(message.Start);
        record.Rows.AddRange(rows);
        record.Frames.AddRange(frames);
        watched.TrimShifts();
        message.Reject(
            "The device's clock is wrong, and this message's times lie decades apart. "
                + "Set its clock, or send no \"ts\".",
            wrong
        );
    }
}
