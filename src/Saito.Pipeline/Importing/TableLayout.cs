using Saito.Pipeline.Export;
using Saito.Pipeline.Payloads;

namespace Saito.Pipeline.Importing;

/// <summary>What a table's first lines show: its delimiter, its headings, the rows above them and some below.</summary>
internal sealed record TableLayout(
    string Delimiter,
    int HeadingLine,
    Column[] Columns,
    List<string[]> Preamble,
    List<(int Line, string[] Cells)> Sample
)
{
    private const int MaxTitleRows = 200;

    private static readonly string[] Delimiters = [";", "\t", ",", "|"];

    /// <summary>The start of the recording, if the lines above the headings give it.</summary>
    public string? Start =>
        Preamble.Find(row => row.Length > 1 && row[0].EndsWith("Start Time", StringComparison.OrdinalIgnoreCase))?[1];

    /// <summary>Whether Saito wrote this, so that its names are already those to store.</summary>
    public bool IsExport =>
        Delimiter == ","
        && Columns.Select(column => column.Heading).SequenceEqual(["time", "device", "channel", "value"])
        && Sample.TrueForAll(row => row.Cells[0].Length == RowText<double>.TimeBytes && row.Cells[0].EndsWith('Z'));

    public static TableLayout Of(string head, ImportOptions options)
    {
        // The right delimiter is the one that gives the most columns.
        var candidates = Delimiters.Select(delimiter => Find(head, delimiter, options)).OfType<TableLayout>();
        var layout = candidates.MaxBy(candidate => candidate.Columns.Length) ?? throw NoHeadingsFound(head);

        var isLong = layout.IndexOf(Role.Name) >= 0 && layout.IndexOf(Role.Value) >= 0;
        if (isLong)
        {
            return layout;
        }

        layout.EnsureRenamesFit(options.Columns);
        return layout with { Columns = Array.ConvertAll(layout.Columns, AsWideColumn) };
    }

    public static bool HasHeadings(string head) =>
        Delimiters.Any(delimiter => Find(head, delimiter, new ImportOptions()) is not null);

    /// <summary>The index of the first column with this role, or -1.</summary>
    public int IndexOf(Role role) => Array.FindIndex(Columns, column => column.Role == role);

    /// <summary>In a wide table, a heading such as "value" names a channel like any other.</summary>
    private static Column AsWideColumn(Column column) =>
        column.Role is Role.Name or Role.Value or Role.Unit ? column with { Role = Role.Channel } : column;

    private static QuestionException NoHeadingsFound(string head)
    {
        var rows = Delimiters.SelectMany(delimiter => FileText.Rows(new StringReader(head), delimiter));
        if (rows.Any(row => row.Cells.Length > Limits.ChannelsPerDevice))
        {
            return new QuestionException(
                $"A table can have {Limits.ChannelsPerDevice} columns. Split it or, if its rows are mat frames, "
                    + "write each as a line of JSON with \"ts\" and \"grid\"."
            );
        }

        return new QuestionException(
            "Which column has the time? No row of headings has one such as \"time\" or \"timestamp\". "
                + "Give --column HEADING=time."
        );
    }

    private void EnsureRenamesFit(IEnumerable<string> renames)
    {
        var headings = Array.ConvertAll(Columns, column => column.Heading);
        foreach (var rename in renames)
        {
            if (!headings.Any(heading => Column.Renames(rename, heading)))
            {
                throw new QuestionException(
                    $"--column \"{rename}\" fits no heading. "
                        + $"Give HEADING=NEW with one of: {string.Join(", ", headings)}."
                );
            }
        }
    }

    /// <summary>The layout that this delimiter gives, or null if it gives no row of headings.</summary>
    private static TableLayout? Find(string head, string delimiter, ImportOptions options)
    {
        var rows = FileText.Rows(new StringReader(head), delimiter).ToList();
        for (var index = 0; index < Math.Min(rows.Count, MaxTitleRows); index++)
        {
            var columns = TryReadHeadings(rows[index].Cells, options);
            if (columns is null)
            {
                continue;
            }

            if (index + 1 < rows.Count && IsRowOfUnits(rows[index + 1].Cells))
            {
                index++;
                var units = rows[index].Cells;
                columns = [.. columns.Select((column, at) => column.WithUnit(units.ElementAtOrDefault(at) ?? ""))];
            }

            var preamble = rows[..index].ConvertAll(row => row.Cells);
            return new TableLayout(delimiter, rows[index].Line, columns, preamble, Sample: rows[(index + 1)..]);
        }

        return null;
    }

    /// <summary>A row of headings names a time, and something else that is not a number.</summary>
    private static Column[]? TryReadHeadings(string[] cells, ImportOptions options)
    {
        if (cells.Count(cell => cell.Length > 0) < 2 || cells.Length > Limits.ChannelsPerDevice)
        {
            return null;
        }

        var columns = Column.Of(cells, options.Columns);
        var hasTime = Array.Exists(columns, IsTime);
        var hasOtherName = Array.Exists(columns, column => !IsTime(column) && IsName(column.Heading));
        return hasTime && hasOtherName ? columns : null;

        static bool IsTime(Column column) => column.Role is Role.Time or Role.Date;

        static bool IsName(string heading) => heading.Length > 0 && !FileText.StartsWithDigit(heading);
    }

    private static bool IsRowOfUnits(string[] cells) =>
        cells.Any(Column.IsUnit) && !cells.Any(FileText.StartsWithDigit);
}
