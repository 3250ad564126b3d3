using System.Runtime.InteropServices;
using Saito.Pipeline.Devices;
using Saito.Storage;

namespace Saito.Pipeline.Ingest;

/// <summary>
/// What a payload decoder fills in. A message is a list of moments, and a moment is some values and then their time.
/// The rules for names, limits and clocks apply here, so that every format follows the same ones.
/// </summary>
internal sealed class Message(Record record, DeviceDirectory directory, TimeZoneInfo zone)
{
    private const long EarliestTime = 946_684_800 * UnixTime.Second;
    private const double LongestMoment = UnixTime.Day * 7;
    private const int KeptReasons = 8;

    private readonly List<(string Reason, int Values)> _problems = [];

    // Moments whose clock cannot be right. The two kinds are decades apart, so each keeps its spacing alone.
    private readonly List<Moment> _behind = [];
    private readonly List<Moment> _ahead = [];
    private Device _device = null!;
    private Mark _messageStart;
    private Mark _momentStart;
    private long _lastSample;

    public long ReceivedAt { get; private set; }

    /// <summary>The zone of times that name none.</summary>
    public TimeZoneInfo Zone => zone;

    private Mark Here => new(record.Rows.Count, record.Frames.Count);

    public void Begin(Device device, long receivedAt)
    {
        (_device, ReceivedAt, _messageStart) = (device, receivedAt, Here);
        Restart();
    }

    /// <summary>Forgets all that was added since <see cref="Begin"/>.</summary>
    public void Restart()
    {
        Truncate(_messageStart);
        _problems.Clear();
        _behind.Clear();
        _ahead.Clear();
        BeginMoment();
    }

    /// <summary>The slot of a channel, or -1 with the reason that it cannot be used.</summary>
    public int Channel(ReadOnlySpan<byte> name, out string? problem) => directory.TryGet(_device, name, out var series, out problem) ? record.SlotOf(series) : -1;

    public void Add(int channel, double value) => record.Rows.Add(new Row(channel, 0, value));

    /// <summary>Adds one of a moment's evenly spaced samples.</summary>
    public void Add(int channel, int index, double value)
    {
        record.Rows.Add(new Row(channel, index, value));
        _lastSample = Math.Max(_lastSample, index);
    }

    public void AddFrame(int channel, string grid) => record.Frames.Add(new FrameRow(channel, 0, grid));

    public void Reject(string reason, int values = 1)
    {
        var index = _problems.FindIndex(problem => problem.Reason == reason);
        if (index < 0 && _problems.Count <= KeptReasons)
        {
            _problems.Add((_problems.Count < KeptReasons ? reason : "More values of this message could not be used.", values));
            return;
        }

        index = index < 0 ? KeptReasons : index;
        _problems[index] = (_problems[index].Reason, _problems[index].Values + values);
    }

    public void FlagClock() => _device.LastBadClock = ReceivedAt;

    /// <summary>Gives a time to the values added since the last moment. Without one, it is the time of receipt.</summary>
    public void EndMoment(long? time, double hertz = 0)
    {
        var rows = CollectionsMarshal.AsSpan(record.Rows)[_momentStart.Rows..];
        var length = 0L;
        if (_lastSample > 0)
        {
            if (hertz is > 0 and <= UnixTime.Second && _lastSample * UnixTime.Second / hertz <= LongestMoment)
            {
                foreach (ref var row in rows)
                {
                    row.Time = (long)Math.Round(row.Time * UnixTime.Second / hertz);
                    length = Math.Max(length, row.Time);
                }
            }
            else
            {
                RejectSamples(rows);
            }
        }

        var moment = new Moment(record, _momentStart, Here);
        if (time is { } sent)
        {
            moment.StartAt(sent);
            if (sent < EarliestTime || sent + length > ReceivedAt + ReceiptClock.MaxLead)
            {
                (sent < EarliestTime ? _behind : _ahead).Add(moment);
            }
        }
        else if (length > 0)
        {
            Moment.Restamp(record, [moment], ReceivedAt);
        }
        else
        {
            moment.Stamp(ReceivedAt);
        }

        BeginMoment();
    }

    /// <summary>Settles the wrong clocks, and turns the problems into rejects.</summary>
    public void End(ReadOnlySpan<char> topic, ReadOnlySpan<byte> payload)
    {
        if (_behind.Count + _ahead.Count > 0)
        {
            FlagClock();
            Moment.Restamp(record, _behind, ReceivedAt);
            Moment.Restamp(record, _ahead, ReceivedAt);
            RejectTimesStillWrong();
        }

        foreach (var (reason, values) in _problems)
        {
            record.Rejects.Add(Rejects.Of(ReceivedAt, _device.Name, topic, payload, reason) with { Readings = values });
        }

        _device.LastSeen = ReceivedAt;
    }

    private void BeginMoment() => (_momentStart, _lastSample) = (Here, 0);

    /// <summary>Drops each channel that has several samples, as nothing says when they were taken.</summary>
    private void RejectSamples(Span<Row> rows)
    {
        var spaced = rows.ToArray().Where(row => row.Time > 0).Select(row => row.Slot).ToHashSet();
        var kept = Array.FindAll(rows.ToArray(), row => !spaced.Contains(row.Slot));
        Reject("A list of samples needs \"hz\", the samples per second: at most 1000000, and enough to fit the list into a week.", rows.Length - kept.Length);
        Truncate(_momentStart with { Frames = record.Frames.Count });
        record.Rows.AddRange(kept);
    }

    private void RejectTimesStillWrong()
    {
        var rows = record.Rows[_messageStart.Rows..];
        var frames = record.Frames[_messageStart.Frames..];
        var wrong = rows.RemoveAll(row => row.Time < EarliestTime) + frames.RemoveAll(frame => frame.Time < EarliestTime);
        if (wrong > 0)
        {
            Truncate(_messageStart);
            record.Rows.AddRange(rows);
            record.Frames.AddRange(frames);
            Reject("The device's clock is wrong, and this message's times lie decades apart. Set its clock, or send no \"ts\".", wrong);
        }
    }

    private void Truncate(Mark mark)
    {
        CollectionsMarshal.SetCount(record.Rows, mark.Rows);
        CollectionsMarshal.SetCount(record.Frames, mark.Frames);
    }
}
