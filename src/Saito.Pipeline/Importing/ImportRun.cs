using System.Buffers;
using System.Text;
using Saito.Pipeline.Clocks;
using Saito.Pipeline.Devices;
using Saito.Pipeline.Journal;
using Saito.Pipeline.Payloads;
using Saito.Pipeline.Records;
using Saito.Pipeline.Writing;
using Saito.Storage;

namespace Saito.Pipeline.Importing;

/// <summary>Where one file's readings and errors go. Errors stay out of the rejects, so that a second import changes nothing.</summary>
internal sealed class ImportRun
{
    private const int RecordRows = 32_768;
    private const int RecordFrames = 16;
    private const int KeptErrors = 100;

    // A file can outrun the database. Live readings queue behind it, so it stays only a little ahead.
    private const int MostWaiting = 1_500_000;
    private static readonly TimeSpan PollPeriod = TimeSpan.FromMilliseconds(10);

    private readonly JournalWriter _journal;
    private readonly ReadingWriter _writer;
    private readonly DeviceDirectory _directory;
    private readonly CancellationToken _cancel;
    private readonly Record _record = new();
    private readonly ArrayBufferWriter<byte> _bytes = new();
    private readonly List<LineError> _errors = [];
    private readonly Dictionary<Series, Sample<double>> _last = [];
    private readonly SortedSet<string> _channels = new(StringComparer.Ordinal);
    private Task _synced = Task.CompletedTask;
    private long _readings,
        _missing,
        _rejected,
        _from = long.MaxValue,
        _to;

    public ImportRun(
        JournalWriter journal,
        ReadingWriter writer,
        DeviceDirectory directory,
        TimeProvider clock,
        ImportOptions options,
        CancellationToken cancel
    )
    {
        (_journal, _writer, _directory, Options, _cancel, Now) = (
            journal,
            writer,
            directory,
            options,
            cancel,
            clock.UnixNow()
        );
        Message = new Message(_record, directory, options.Zone) { IsFromFile = true };
    }

    public ImportOptions Options { get; }

    /// <summary>For lines that are payloads.</summary>
    public Message Message { get; }

    public long Now { get; }

    public long Line { get; private set; }

    public void BeginLine(long line)
    {
        _record.Rejects.ForEach(reject => Reject(reject.Reason, reject.Readings));
        _record.Rejects.Clear();
        if (_record.Rows.Count >= RecordRows || _record.Frames.Count >= RecordFrames)
        {
            Append();
        }

        Line = line;
    }

    /// <summary>The device that a line names, or else that of the options. Null, with the line rejected, if it cannot be one.</summary>
    public Device? DeviceOf(string? name, int values)
    {
        name = string.IsNullOrEmpty(name)
            ? Options.Device ?? throw new QuestionException("Which device is this from? Give --device NAME.")
            : name;
        if (!_directory.TryGet(name, out var device, out var problem))
        {
            Reject(problem, values);
        }

        return device;
    }

    public void Add(Device device, ReadOnlySpan<byte> channel, long time, double value)
    {
        if (!PossibleTimes.Contains(time, Now) || !double.IsFinite(value))
        {
            Reject(
                double.IsFinite(value)
                    ? "The time is not between the year 2000 and now."
                    : "The value is too large for a 64-bit float."
            );
        }
        else if (!_directory.TryGet(device, channel, out var series, out var problem))
        {
            Reject(problem);
        }
        else if (_last.TryGetValue(series, out var last) && last.Time == time && !Values.Same(last.Value, value))
        {
            Reject(
                $"\"{Encoding.UTF8.GetString(channel)}\" already has another value at this time. Check that the times have not lost their seconds or fractions."
            );
        }
        else
        {
            _last[series] = new Sample<double>(time, value);
            _record.Rows.Add(new Row(_record.SlotOf(series), time, value));
        }
    }

    /// <summary>Accounts for a cell that holds no number.</summary>
    public void AddUnread(ReadOnlySpan<byte> channel, string cell)
    {
        if (CellNumbers.IsMissing(cell))
        {
            _missing++;
        }
        else
        {
            Reject(Payloads.Numbers.Problem(channel, Encoding.UTF8.GetBytes(cell)));
        }
    }

    public void Reject(string reason, int values = 1, bool once = false)
    {
        _rejected += values;
        if (
            _errors.Count < KeptErrors
            && !_errors.Exists(error => error.Reason == reason && (once || error.Line == Line))
        )
        {
            _errors.Add(new LineError(Line, reason));
        }
    }

    public ImportSummary Finish(string kind)
    {
        BeginLine(Line);
        Append();
        _synced.Wait(_cancel);
        return new(
            kind,
            _readings,
            _missing,
            _rejected,
            _readings == 0 ? null : UnixTime.ToDateTime(_from),
            _readings == 0 ? null : UnixTime.ToDateTime(_to),
            [.. _channels],
            _errors
        );
    }

    private void Append()
    {
        _synced.Wait(_cancel);
        while (!_journal.HasRoom || _writer.Counts.Waiting > MostWaiting)
        {
            Task.Delay(PollPeriod, _cancel).Wait(_cancel);
        }

        foreach (var time in _record.Rows.Select(row => row.Time).Concat(_record.Frames.Select(frame => frame.Time)))
        {
            (_from, _to) = (Math.Min(_from, time), Math.Max(_to, time));
        }

        _record.Series.ForEach(series => _channels.Add(series.Channel));
        _record.Write(_bytes);
        _synced = _journal.Append(_bytes.WrittenSpan, _record.Items);
        _readings += _record.Items;
        _bytes.ResetWrittenCount();
        _record.Clear();
    }
}
