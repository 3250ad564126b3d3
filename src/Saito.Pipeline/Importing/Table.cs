using System.Text;
using Saito.Pipeline.Devices;
using Saito.Pipeline.Payloads;
using Saito.Pipeline.Vocabulary;

namespace Saito.Pipeline.Importing;

/// <summary>
/// Reads a table with headings. A wide table has a column for each channel, and a long one has a row for each reading.
/// </summary>
internal sealed class Table
{
    private const int MaxCachedTargets = 4096;
    private const int NoColumn = -1;

    private readonly ImportRun _run;
    private readonly TableLayout _layout;
    private readonly bool _isExport;
    private readonly CellNumbers _numbers;
    private readonly TimeColumn _times;

    // Indexes of columns, or NoColumn. The date has its own only if there is also a time column.
    private readonly int _timeColumn;
    private readonly int _dateColumn;
    private readonly int _deviceColumn;
    private readonly int _nameColumn;
    private readonly int _valueColumn;
    private readonly int _unitColumn;
    private readonly int _loadColumn;

    // For a wide table.
    private readonly List<ChannelColumn> _channels;
    private readonly HashSet<byte[]> _textChannels;

    // For a long table.
    private readonly Dictionary<(string Name, string Unit), (byte[] Channel, Unit Unit)> _targets = [];

    private Table(TableLayout layout, ImportRun run)
    {
        _layout = layout;
        _run = run;
        _isExport = layout.IsExport && run.Options.Columns.Count == 0;

        var hasTimeColumn = layout.IndexOf(Role.Time) != NoColumn;
        _timeColumn = layout.IndexOf(hasTimeColumn ? Role.Time : Role.Date);
        _dateColumn = hasTimeColumn ? layout.IndexOf(Role.Date) : NoColumn;
        _deviceColumn = layout.IndexOf(Role.Device);
        _nameColumn = layout.IndexOf(Role.Name);
        _valueColumn = layout.IndexOf(Role.Value);
        _unitColumn = layout.IndexOf(Role.Unit);

        _channels = IsLong ? [] : FindChannelColumns(layout);
        _loadColumn = _channels.Find(column => column.Channel.AsSpan().SequenceEqual("load"u8))?.Index ?? NoColumn;
        _textChannels = [.. _channels.Where(HasNoDigits).Select(column => column.Channel)];

        int[] numberColumns = [_timeColumn, _valueColumn, .. _channels.Select(column => column.Index)];
        var numberCells = layout.Sample.SelectMany(row => numberColumns.Select(index => Cell(row.Cells, index)));
        _numbers = new CellNumbers(run.Options.Decimals, layout.Delimiter, numberCells);

        var timeColumn = layout.Columns[_timeColumn];
        var timeCells = layout.Sample.Select(row => TimeOf(row.Cells));
        var cellTimes = new CellTimes(timeColumn.Zone() ?? run.Options.Zone, run.Options.Dates, timeCells);
        _times = new TimeColumn(timeColumn, cellTimes, _numbers, run.Options.Start ?? layout.Start);
    }

    private bool IsLong => _nameColumn != NoColumn;

    private int ValuesPerRow => Math.Max(1, _channels.Count);

    public static string Read(FileText text, ImportRun run)
    {
        var layout = TableLayout.Of(text.Head, run.Options);

        // Reading times changes a table's state, so the check has a table of its own.
        new Table(layout, run).EnsureOneRecording();

        var table = new Table(layout, run);
        var rows = FileText.Rows(text, layout.Delimiter).SkipWhile(row => row.Line <= layout.HeadingLine);
        foreach (var (line, cells) in rows)
        {
            run.BeginLine(line);
            table.ReadRow(cells);
        }

        return table.IsLong ? "long table" : "wide table";
    }

    private static List<ChannelColumn> FindChannelColumns(TableLayout layout)
    {
        var found = new List<ChannelColumn>();
        foreach (var (index, column) in layout.Columns.Index())
        {
            if (column.Role == Role.Channel)
            {
                var (channel, unit) = column.Target();
                found.Add(new ChannelColumn(index, channel, unit));
            }
        }

        var byChannel = found.GroupBy(column => Encoding.UTF8.GetString(column.Channel));
        var clash = byChannel.FirstOrDefault(columns => columns.Count() > 1);
        if (clash is not null)
        {
            var heading = layout.Columns[clash.Last().Index].Heading;
            throw new QuestionException(
                $"Which column is \"{clash.Key}\"? Several would be. "
                    + $"Change a heading, or give --column \"{heading}=NAME\"."
            );
        }

        return found;
    }

    private bool HasNoDigits(ChannelColumn column) =>
        !_layout.Sample.Exists(row => Cell(row.Cells, column.Index).Any(char.IsDigit));

    /// <summary>Asks, before anything is stored, about a table of several recordings that each count from 0.</summary>
    private void EnsureOneRecording()
    {
        if (IsLong || _deviceColumn != NoColumn)
        {
            return;
        }

        long? firstTime = null;
        var hasMovedOn = false;
        foreach (var (line, cells) in _layout.Sample)
        {
            _run.BeginLine(line);
            var time = _times.Read(TimeOf(cells));
            if (time is null || !_times.IsRelative)
            {
                continue;
            }

            firstTime ??= time;
            if (time != firstTime)
            {
                hasMovedOn = true;
            }
            else if (hasMovedOn)
            {
                throw new QuestionException(
                    "The time starts again here. Which column tells the recordings apart? Give --column HEADING=device."
                );
            }
        }
    }

    private void ReadRow(string[] cells)
    {
        var headings = _layout.Columns.Length;
        if (cells.Length > headings && cells.Skip(headings).Any(cell => cell.Length > 0))
        {
            _run.Reject($"The row has {cells.Length} cells under {headings} headings.", ValuesPerRow);
            return;
        }

        var time = _times.Read(TimeOf(cells));
        if (time is null)
        {
            _run.Reject(CellTimes.Problem(TimeOf(cells)), ValuesPerRow);
            return;
        }

        var deviceName = Cell(cells, _deviceColumn);
        var device = _run.DeviceOf(_isExport ? Unescaped(deviceName) : deviceName, ValuesPerRow);
        if (device is null)
        {
            return;
        }

        if (IsLong)
        {
            var (channel, unit) = TargetOf(Cell(cells, _nameColumn), Cell(cells, _unitColumn));
            Add(device, channel, unit, time.Value, Cell(cells, _valueColumn));
        }
        else
        {
            AddWideRow(device, time.Value, cells);
        }
    }

    private void AddWideRow(Device device, long time, string[] cells)
    {
        // A plate with no load on it has no centre of pressure, and writes zero for it.
        var isUnloaded =
            _loadColumn != NoColumn && _numbers.TryRead(Cell(cells, _loadColumn), out var load) && load == 0;
        foreach (var (index, channel, unit) in _channels)
        {
            var isNotMeasured = isUnloaded && channel.AsSpan().StartsWith("cop_"u8);
            Add(device, channel, unit, time, isNotMeasured ? "NaN" : Cell(cells, index));
        }
    }

    private void Add(Device device, byte[] channel, Unit unit, long time, string cell)
    {
        if (cell.Length == 0)
        {
            return;
        }

        if (
            _numbers.TryRead(cell, out var value)
            || Badge.TryReadValue(channel, Encoding.UTF8.GetBytes(cell), out value)
        )
        {
            _run.Add(device, channel, time, unit.Convert(value));
        }
        else if (cell is "MARKER_START" or "MARKER_STOP")
        {
            // Polar Sensor Logger's marks.
            _run.Add(device, "marker"u8, time, cell == "MARKER_START" ? 1 : 0);
        }
        else if (_textChannels.Contains(channel) && !CellNumbers.IsMissing(cell))
        {
            // Listed once, because a column of remarks would crowd out every other error.
            _run.Reject(
                $"The column {Rejects.Quote(channel)} holds text, and Saito stores numbers. "
                    + "To leave it out, give --column HEADING=",
                oncePerFile: true
            );
        }
        else
        {
            _run.AddUnread(channel, cell);
        }
    }

    private (byte[] Channel, Unit Unit) TargetOf(string name, string unit)
    {
        if (!_targets.TryGetValue((name, unit), out var target))
        {
            target = _isExport
                ? (Encoding.UTF8.GetBytes(Unescaped(name)), Unit.Unstated)
                : Column.Of(name, _run.Options.Columns).WithUnit(unit).Target();
            if (_targets.Count < MaxCachedTargets && name.Length + unit.Length <= Limits.NameBytes)
            {
                _targets[(name, unit)] = target;
            }
        }

        return target;
    }

    private string TimeOf(string[] cells) =>
        _dateColumn == NoColumn ? Cell(cells, _timeColumn) : $"{Cell(cells, _dateColumn)} {Cell(cells, _timeColumn)}";

    /// <summary>Removes the apostrophe that an export puts before a name that a spreadsheet would run.</summary>
    private static string Unescaped(string name) => name.StartsWith('\'') ? name[1..] : name;

    private static string Cell(string[] cells, int index) => index >= 0 && index < cells.Length ? cells[index] : "";

    private sealed record ChannelColumn(int Index, byte[] Channel, Unit Unit);
}
