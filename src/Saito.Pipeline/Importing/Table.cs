using System.Text;
using Saito.Pipeline.Devices;
using Saito.Pipeline.Payloads;
using Saito.Pipeline.Vocabulary;

namespace Saito.Pipeline.Importing;

/// <summary>A table with headings: wide, with a column for each channel, or long, with a row for each reading.</summary>
internal sealed class Table
{
    private const int CachedTargets = 4096;

    private readonly ImportRun _run;
    private readonly TableLayout _layout;
    private readonly CellNumbers _numbers;
    private readonly TimeColumn _times;
    private readonly int _time,
        _date,
        _device,
        _name,
        _value,
        _unit,
        _load;
    private readonly (int Index, byte[] Channel, Unit Unit)[] _channels;
    private readonly bool _isExport;
    private readonly HashSet<byte[]> _textChannels;
    private readonly Dictionary<(string Name, string Unit), (byte[] Channel, Unit Unit)> _targets = [];

    private Table(TableLayout layout, ImportRun run)
    {
        (_layout, _run, _isExport) = (layout, run, layout.IsExport && !run.Options.Columns.Any());
        (_device, _name, _value, _unit) = (
            layout.IndexOf(Role.Device),
            layout.IndexOf(Role.Name),
            layout.IndexOf(Role.Value),
            layout.IndexOf(Role.Unit)
        );
        (_time, _date) = layout.IndexOf(Role.Time) is >= 0 and var time
            ? (time, layout.IndexOf(Role.Date))
            : (layout.IndexOf(Role.Date), -1);
        _channels =
        [
            .. layout
                .Columns.Index()
                .Where(column => column.Item.Role == Role.Channel && _name < 0)
                .Select(column => Target(column.Index, column.Item)),
        ];
        _load = _channels
            .Where(channel => channel.Channel.AsSpan().SequenceEqual("load"u8))
            .Select(channel => channel.Index)
            .FirstOrDefault(-1);
        if (
            _channels
                .GroupBy(channel => Encoding.UTF8.GetString(channel.Channel))
                .FirstOrDefault(same => same.Count() > 1) is
            { } twins
        )
        {
            throw new QuestionException(
                $"Which column is \"{twins.Key}\"? Several would be. Change a heading, or give --column \"{layout.Columns[twins.Last().Index].Heading}=NAME\"."
            );
        }

        int[] numeric = [_time, _value, .. _channels.Select(channel => channel.Index)];
        _numbers = new CellNumbers(
            run.Options.Decimals,
            layout.Delimiter,
            layout.Sample.SelectMany(row => numeric.Select(index => Cell(row.Cells, index)))
        );
        _textChannels =
        [
            .. _channels
                .Where(channel => !layout.Sample.Exists(row => Cell(row.Cells, channel.Index).Any(char.IsDigit)))
                .Select(channel => channel.Channel),
        ];
        var zone = layout.Columns[_time].Zone() ?? run.Options.Zone;
        _times = new TimeColumn(
            layout.Columns[_time],
            new CellTimes(zone, run.Options.Dates, layout.Sample.Select(row => TimeOf(row.Cells))),
            _numbers,
            run.Options.Start ?? layout.Start
        );

        static (int, byte[], Unit) Target(int index, Column column)
        {
            var (channel, unit) = column.Target();
            return (index, channel, unit);
        }
    }

    private int ValuesPerRow => Math.Max(1, _channels.Length);

    public static string Read(FileText text, ImportRun run)
    {
        var layout = TableLayout.Of(text.Head, run.Options);
        new Table(layout, run).CheckSample();
        var table = new Table(layout, run);
        foreach (
            var (line, cells) in FileText.Rows(text, layout.Delimiter).SkipWhile(row => row.Line <= layout.HeadingLine)
        )
        {
            run.BeginLine(line);
            table.ReadRow(cells);
        }

        return table._name < 0 ? "wide table" : "long table";
    }

    /// <summary>Asks, before anything is stored, about a table of several recordings that each count from zero.</summary>
    private void CheckSample()
    {
        long? first = null;
        var hasMovedOn = false;
        foreach (var (line, cells) in _layout.Sample.Where(_ => _device < 0 && _name < 0))
        {
            _run.BeginLine(line);
            if (_times.Read(TimeOf(cells)) is { } time && _times.IsRelative)
            {
                if (hasMovedOn && time == first)
                {
                    throw new QuestionException(
                        "The time starts again here. Which column tells the recordings apart? Give --column HEADING=device."
                    );
                }

                hasMovedOn |= time != (first ??= time);
            }
        }
    }

    private void ReadRow(string[] cells)
    {
        if (cells.Length > _layout.Columns.Length && cells.Skip(_layout.Columns.Length).Any(cell => cell.Length > 0))
        {
            _run.Reject($"The row has {cells.Length} cells under {_layout.Columns.Length} headings.", ValuesPerRow);
        }
        else if (_times.Read(TimeOf(cells)) is not { } time)
        {
            _run.Reject(CellTimes.Problem(TimeOf(cells)), ValuesPerRow);
        }
        else if (
            _run.DeviceOf(_isExport ? Unescaped(Cell(cells, _device)) : Cell(cells, _device), ValuesPerRow) is
            { } device
        )
        {
            if (_name >= 0)
            {
                var (channel, unit) = TargetOf(Cell(cells, _name), Cell(cells, _unit));
                Add(device, channel, unit, time, Cell(cells, _value));
            }

            // A plate that bears nothing has no centre of pressure, and writes zero for it.
            var isUnloaded = _load >= 0 && _numbers.TryRead(Cell(cells, _load), out var load) && load == 0;
            foreach (var (index, channel, unit) in _channels)
            {
                Add(
                    device,
                    channel,
                    unit,
                    time,
                    isUnloaded && channel.AsSpan().StartsWith("cop_"u8) ? "NaN" : Cell(cells, index)
                );
            }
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
            // Said once, or a column of remarks would crowd out every other error.
            _run.Reject(
                $"The column {Rejects.Quote(channel)} holds text, and Saito stores numbers. To leave it out, give --column HEADING=",
                once: true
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
            if (_targets.Count < CachedTargets && name.Length + unit.Length <= Limits.NameBytes)
            {
                _targets[(name, unit)] = target;
            }
        }

        return target;
    }

    private string TimeOf(string[] cells) =>
        _date < 0 ? Cell(cells, _time) : $"{Cell(cells, _date)} {Cell(cells, _time)}";

    private static string Unescaped(string name) => name.StartsWith('\'') ? name[1..] : name;

    private static string Cell(string[] cells, int index) => (uint)index < cells.Length ? cells[index] : "";
}
