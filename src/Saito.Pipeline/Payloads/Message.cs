using System.Diagnostics.CodeAnalysis;
using System.Runtime.InteropServices;
using System.Text;
using Saito.Pipeline.Devices;
using Saito.Pipeline.Records;
using Saito.Storage;

namespace Saito.Pipeline.Payloads;

/// <summary>
/// What a payload decoder fills in. A message is a list of moments, and a moment is some values and then their time.
/// The rules for names, limits and clocks apply here, so that every format follows the same ones.
/// </summary>
internal sealed class Message(Record record, DeviceDirectory directory, TimeZoneInfo? zone)
{
    private const long EarliestTime = 946_684_800 * UnixTime.Second;
    private const double LongestMoment = UnixTime.Day * 7;
    private const int KeptReasons = 8;

    private readonly List<(string Reason, int Values)> _problems = [];

    // Moments whose clock cannot be right. The two kinds are decades apart, so each keeps its spacing alone.
    private readonly List<Moment> _behind = [];
    private readonly List<Moment> _ahead = [];

    // Moments that are dated from the time of receipt, and how long before it each was.
    private readonly List<(Moment Moment, long Offset)> _relative = [];
    private readonly char[] _name = new char[Limits.NameBytes];
    private Device _addressee = null!;
    private Device _device = null!;
    private Mark _messageStart;
    private Mark _momentStart;
    private long _lastSample;

    public long ReceivedAt { get; private set; }

    /// <summary>The zone of times that name none. Only a file may be without one.</summary>
    public TimeZoneInfo? Zone => zone;

    /// <summary>Whether the payload's own names for devices count.</summary>
    public bool IsFromGateway { get; private set; }

    /// <summary>A file has no time of receipt to fall back on, so a moment without a sound time is rejected.</summary>
    public bool IsFromFile { get; init; }

    /// <summary>When a hub received the message, if a file says so. It stands in for the time of receipt.</summary>
    public long? RecordedAt { get; set; }

    private Mark Here => new(record.Rows.Count, record.Frames.Count);

    /// <summary>Whether a time can be right.</summary>
    public static bool IsSound(long time, long now) => time >= EarliestTime && time <= now + ReceiptClock.MaxLead;

    public void Begin(Device device, long receivedAt, bool isFromGateway = false)
    {
        (_addressee, ReceivedAt, IsFromGateway, _messageStart) = (device, receivedAt, isFromGateway, Here);
        Restart();
    }

    /// <summary>Forgets all that was added since <see cref="Begin"/>.</summary>
    public void Restart()
    {
        Truncate(_messageStart);
        _problems.Clear();
        _behind.Clear();
        _ahead.Clear();
        _relative.Clear();
        _device = _addressee;
        BeginMoment();
    }

    /// <summary>Gives the moments that follow to the named device, which is added if it is new. No name means the message's own.</summary>
    public bool TrySpeakFor(ReadOnlySpan<byte> name, [NotNullWhen(false)] out string? problem)
    {
        var (device, text) = (_addressee, name.Length <= Limits.NameBytes ? _name : new char[name.Length]);
        var length = Encoding.UTF8.GetChars(name, text);
        problem = null;
        if (
            length > 0
            && !text.AsSpan(0, length).SequenceEqual(device.Name)
            && (!IsFromGateway || !directory.TryGet(text.AsSpan(0, length), out device, out problem))
        )
        {
            problem ??= $"To publish for others, {_addressee.Name} must be created as a gateway.";
            return false;
        }

        SwitchTo(device);
        return true;
    }

    /// <summary>As <see cref="TrySpeakFor"/>, for a name that may be no device's. If it is not, the moments are the message's own.</summary>
    public bool TrySpeakForKnown(ReadOnlySpan<byte> name)
    {
        var device = IsFromGateway ? directory.Find(Encoding.UTF8.GetString(name)) : null;
        SwitchTo(device ?? _addressee);
        return device is not null;
    }

    /// <summary>The slot of a channel, or -1 with the reason that it cannot be used.</summary>
    public int Channel(ReadOnlySpan<byte> name, out string? problem) =>
        directory.TryGet(_device, name, out var series, out problem) ? record.SlotOf(series) : -1;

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
            _problems.Add(
                (_problems.Count < KeptReasons ? reason : "More values of this message could not be used.", values)
            );
            return;
        }

        index = index < 0 ? KeptReasons : index;
        _problems[index] = (_problems[index].Reason, _problems[index].Values + values);
    }

    public void FlagClock() => _device.LastBadClock = ReceivedAt;

    /// <summary>Gives a time to the values added since the last moment. Without one, it is the time of receipt.</summary>
    public void EndMoment(long? time, double hertz = 0)
    {
        ApplyMappings();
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
        if (IsFromFile)
        {
            DateFromFile(moment, time, length);
        }
        else if (time is { } sent)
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

    /// <summary>Ends a moment whose time counts from the time of receipt.</summary>
    public void EndMomentFromNow(long offset)
    {
        if (IsFromFile || offset > 0 || ReceivedAt + offset < EarliestTime)
        {
            EndMoment((IsFromFile ? RecordedAt : ReceivedAt) + offset);
            return;
        }

        ApplyMappings();
        var moment = new Moment(record, _momentStart, Here);
        moment.StartAt(offset);
        _relative.Add((moment, offset));
        BeginMoment();
    }

    /// <summary>Drops the values that only repeat their series' last one. See <see cref="LastRelayedValue"/>.</summary>
    public void DropRepeats(int? listener)
    {
        SettleTimes();
        var kept = _messageStart.Rows;
        for (var index = kept; index < record.Rows.Count; index++)
        {
            var row = record.Rows[index];
            var (series, echo) = (record.Series[row.Slot], new LastRelayedValue(row.Value, ReceivedAt, listener));
            if (echo.Repeats(series.LastRelayedValue))
            {
                directory.Skipped.Add(SkipReason.Repeat);
            }
            else
            {
                (series.LastRelayedValue, record.Rows[kept++]) = (echo, row);
            }
        }

        CollectionsMarshal.SetCount(record.Rows, kept);
    }

    /// <summary>Settles the wrong clocks, and turns the problems into rejects.</summary>
    public void End(ReadOnlySpan<char> topic, ReadOnlySpan<byte> payload)
    {
        SettleTimes();
        foreach (var (reason, values) in _problems)
        {
            record.Rejects.Add(
                Rejects.Of(ReceivedAt, _addressee.Name, topic, payload, reason) with
                {
                    Readings = values,
                }
            );
        }
    }

    private void ApplyMappings()
    {
        if (_device.Mappings is not { } mappings || IsFromFile)
        {
            return;
        }

        var rows = record.Rows[_momentStart.Rows..];
        CollectionsMarshal.SetCount(record.Rows, _momentStart.Rows);
        foreach (var row in rows)
        {
            if (!mappings.TryGetValue(record.Series[row.Slot].Channel, out var target))
            {
                record.Rows.Add(row);
            }
            else if (
                Channel(target.Channel, out var problem) is >= 0 and var slot
                && target.Unit.Convert(row.Value) is var value
                && double.IsFinite(value)
            )
            {
                record.Rows.Add(new Row(slot, row.Time, value));
            }
            else
            {
                Reject(problem ?? "A value is too large for a 64-bit float once converted.");
            }
        }
    }

    private void SwitchTo(Device device)
    {
        if (device != _device)
        {
            // Each device has a clock of its own.
            SettleTimes();
            _device = device;
            BeginMoment();
        }
    }

    private void DateFromFile(Moment moment, long? time, long length)
    {
        if (
            (time is { } sent && IsSound(sent, ReceivedAt - length) ? sent : RecordedAt - length) is { } start
            && IsSound(start, ReceivedAt)
        )
        {
            moment.StartAt(start);
        }
        else if (Here != _momentStart)
        {
            Reject(
                "These values have no time between the year 2000 and now. Give \"ts\" as Unix time or ISO 8601.",
                Here.Rows - _momentStart.Rows + Here.Frames - _momentStart.Frames
            );
            Truncate(_momentStart);
        }
    }

    private void SettleTimes()
    {
        if (_relative.Count > 0)
        {
            if (_relative.TrueForAll(entry => entry.Offset == 0))
            {
                _relative.ForEach(entry => entry.Moment.Stamp(ReceivedAt));
            }
            else
            {
                Moment.Restamp(
                    record,
                    _relative.Select(entry => entry.Moment),
                    ReceivedAt + _relative.Max(entry => entry.Offset)
                );
            }

            _relative.Clear();
        }

        if (_behind.Count + _ahead.Count > 0)
        {
            FlagClock();
            Moment.Restamp(record, _behind, ReceivedAt);
            Moment.Restamp(record, _ahead, ReceivedAt);
            RejectTimesStillWrong();
            _behind.Clear();
            _ahead.Clear();
        }

        if (!IsFromFile)
        {
            _device.LastSeen = ReceivedAt;
        }
    }

    private void BeginMoment() => (_momentStart, _lastSample) = (Here, 0);

    /// <summary>Drops each channel that has several samples, as nothing says when they were taken.</summary>
    private void RejectSamples(Span<Row> rows)
    {
        var spaced = rows.ToArray().Where(row => row.Time > 0).Select(row => row.Slot).ToHashSet();
        var kept = Array.FindAll(rows.ToArray(), row => !spaced.Contains(row.Slot));
        Reject(
            "A list of samples needs \"hz\", the samples per second: at most 1000000, and enough to fit the list into a week.",
            rows.Length - kept.Length
        );
        Truncate(_momentStart with { Frames = record.Frames.Count });
        record.Rows.AddRange(kept);
    }

    private void RejectTimesStillWrong()
    {
        var rows = record.Rows[_messageStart.Rows..];
        var frames = record.Frames[_messageStart.Frames..];
        var wrong =
            rows.RemoveAll(row => row.Time < EarliestTime) + frames.RemoveAll(frame => frame.Time < EarliestTime);
        if (wrong > 0)
        {
            Truncate(_messageStart);
            record.Rows.AddRange(rows);
            record.Frames.AddRange(frames);
            Reject(
                "The device's clock is wrong, and this message's times lie decades apart. Set its clock, or send no \"ts\".",
                wrong
            );
        }
    }

    private void Truncate(Mark mark)
    {
        CollectionsMarshal.SetCount(record.Rows, mark.Rows);
        CollectionsMarshal.SetCount(record.Frames, mark.Frames);
    }
}
