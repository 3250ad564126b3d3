using Saito.Pipeline.Export;
using Saito.Pipeline.Payloads;

namespace Saito.Pipeline.Importing;

/// <summary>What the first lines of a table show: its delimiter, its headings, what comes above them, and some rows.</summary>
internal sealed record TableLayout(
    string Delimiter,
    int HeadingLine,
    Column[] Columns,
    List<string[]> Preamble,
    List<(int Line, string[] Cells)> Sample
)
{
    private const int MostTitleRows = 200;

    private static readonly string[] Delimiters = [";", "\t", ",", "|"];

    /// <summary>The start of the recording, if the lines above the headings give it.</summary>
    public string? Start =>
        Preamble.Find(row => row.Length > 1 && row[0].EndsWith("Start Time", StringComparison.OrdinalIgnoreCase))?[1];

    /// <summary>Whether Saito wrote this, so that its names are already those to store.</summary>
    public bool IsExport =>
        Delimiter == ","
        && Columns.Select(column => column.Heading).SequenceEqual(["time", "device", "channel", "value"])
        && Sample.TrueForAll(row => row.Cells[0] is { Length: RowText<double>.TimeBytes } and [.., 'Z']);

    public static TableLayout Of(string head, ImportOptions options)
    {
        var layout = Delimiters
            .Select(delimiter => Find(head, delimiter, options))
            .OfType<TableLayout>()
            .MaxBy(layout => layout.Columns.Length)
            ?? throw new QuestionException(
                Delimiters.Any(delimiter =>
                    FileText
                        .Rows(new StringReader(head), delimiter)
                        .Any(row => row.Cells.Length > Limits.ChannelsPerDevice)
                )
                    ? $"A table can have {Limits.ChannelsPerDevice} columns. Split it or, if its rows are mat frames, write each as a line of JSON with \"ts\" and \"grid\"."
                    : "Which column has the time? No row of headings has one such as \"time\" or \"timestamp\". Give --column HEADING=time."
            );
        var isLong = layout.IndexOf(Role.Name) >= 0 && layout.IndexOf(Role.Value) >= 0;
        if (
            options.Columns.FirstOrDefault(rename =>
                !layout.Columns.Any(column => Column.Renames(rename, column.Heading))
            )
                is { } unknown
            && !isLong
        )
        {
            throw new QuestionException(
                $"--column \"{unknown}\" fits no heading. Give HEADING=NEW with one of: {string.Join(", ", layout.Columns.Select(column => column.Heading))}."
            );
        }

        // Outside a long table, its headings are channels like any other.
        return isLong
            ? layout
            : layout with
            {
                Columns = Array.ConvertAll(layout.Columns, column =>
                    column.Role >= Role.Name ? column with { Role = Role.Channel } : column
                ),
            };
    }

    public static bool HasHeadings(string head) =>
        Delimiters.Any(delimiter => Find(head, delimiter, new ImportOptions()) is not null);

    public int IndexOf(Role role) => Array.FindIndex(Columns, column => column.Role == role);

    private static TableLayout? Find(string head, string delimiter, ImportOptions options)
    {
        var rows = FileText.Rows(new StringReader(head), delimiter).ToList();
        for (var index = 0; index < Math.Min(rows.Count, MostTitleRows); index++)
        {
            var cells = rows[index].Cells;
            if (
                cells.Count(cell => cell.Length > 0) > 1
                && cells.Length <= Limits.ChannelsPerDevice
                && Column.Of(cells, options.Columns) is var columns
                && Array.Exists(columns, column => column.Role is Role.Time or Role.Date)
                && Array.Exists(columns, column =>
                    column.Role is not (Role.Time or Role.Date) && column.Heading is [not (>= '0' and <= '9'), ..]
                )
            )
            {
                if (
                    index + 1 < rows.Count
                    && rows[index + 1].Cells is var units
                    && units.Any(Column.IsUnit)
                    && !units.Any(cell => cell is [>= '0' and <= '9', ..])
                )
                {
                    columns = [.. columns.Select((column, at) => column.WithUnit(units.ElementAtOrDefault(at) ?? ""))];
                    index++;
                }

                return new TableLayout(
                    delimiter,
                    rows[index].Line,
                    columns,
                    rows[..index].ConvertAll(row => row.Cells),
                    rows[(index + 1)..]
                );
            }
        }

        return null;
    }
}
