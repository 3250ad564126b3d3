using System.Globalization;
using System.Text;
using Saito.Pipeline.Payloads;
using Saito.Storage;

namespace Saito.Pipeline.Importing;

/// <summary>A Tekscan recording as its software exports it in ASCII: lines of settings, and then a block of rows under each "Frame N".</summary>
internal static class Tekscan
{
    private const int MostCells = 1 << 16;

    public static bool Recognises(ReadOnlySpan<char> head) => head.StartsWith("DATA_TYPE MOVIE");

    public static string Read(FileText text, ImportRun run)
    {
        string? Setting(string name) =>
            text
                .Head.Split('\n')
                .FirstOrDefault(line => line.StartsWith(name + ' ', StringComparison.Ordinal))
                ?[name.Length..].Trim();
        double Size(string name) =>
            Number(Setting(name)) is > 0 and var size and <= MostCells
                ? size
                : throw new QuestionException($"A Tekscan export gives {name} above its frames.");

        var (rows, columns, period) = ((int)Size("ROWS"), (int)Size("COLS"), Size("SECONDS_PER_FRAME"));
        if ((long)rows * columns > MostCells)
        {
            throw new QuestionException($"A frame can have {MostCells} cells.");
        }

        var began = run.Options.Start
            ?? Setting("TIME")
                ?.Replace("a.m.", "AM", StringComparison.Ordinal)
                .Replace("p.m.", "PM", StringComparison.Ordinal)
            ?? "";
        var start = new CellTimes(run.Options.Zone, run.Options.Dates, [began]).Read(began)
            ?? throw new QuestionException($"When did this begin? {CellTimes.Problem(began)} Give --start.");
        var device = run.DeviceOf(null, 1);
        var (grid, time) = (new List<string>(), (long?)null);
        for (var number = 1L; device is not null && text.ReadLine()?.Trim() is { } line; number++)
        {
            run.BeginLine(number);
            if (
                line.StartsWith("Frame ", StringComparison.Ordinal)
                && Number(line.Split(' ', ',')[1]) is >= 1 and var frame
            )
            {
                RejectUnfinished();
                time = start + (long)Math.Min(Math.Round((frame - 1) * period * UnixTime.Second), UnixTime.End);
            }
            else if (time is not null && line.Length > 0)
            {
                // B marks a place without a sensor.
                var cells = Array.ConvertAll(line.Split(',', '\t'), cell =>
                    cell == "B" ? "null" : Number(cell)?.ToString(CultureInfo.InvariantCulture)
                );
                grid.Add($"[{string.Join(',', cells)}]");
                if (cells.Length != columns || cells.Contains(null))
                {
                    RejectUnfinished();
                }
                else if (grid.Count == rows)
                {
                    run.Message.Begin(device, run.Now);
                    Formats.Read(
                        Format.NamedJson,
                        Encoding.UTF8.GetBytes($$"""{"ts":{{time}},"grid":[{{string.Join(',', grid)}}]}"""),
                        run.Message
                    );
                    run.Message.End("", []);
                    (grid, time) = ([], null);
                }
            }
        }

        RejectUnfinished();
        return "Tekscan recording";

        void RejectUnfinished()
        {
            if (time is not null)
            {
                run.Reject($"The frame that ends here is not {rows} rows of {columns} numbers.");
            }

            (grid, time) = ([], null);
        }
    }

    private static double? Number(string? text) =>
        double.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out var number)
        && double.IsFinite(number)
            ? number
            : null;
}
