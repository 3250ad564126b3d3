using System.Text;
using Saito.Pipeline.Clocks;
using Saito.Pipeline.Payloads;
using Saito.Storage;

namespace Saito.Pipeline.Importing;

/// <summary>The files of an Empatica E4 session. They have no headings: a row with the start in UTC, a row with the rate, and then samples.</summary>
internal static class Empatica
{
    private const double StepsPerG = 64;

    private static readonly Dictionary<string, string[]> Channels = new(StringComparer.OrdinalIgnoreCase)
    {
        ["HR.csv"] = ["hr"],
        ["TEMP.csv"] = ["skin_temp"],
        ["ACC.csv"] = ["acc_x", "acc_y", "acc_z"],
        ["EDA.csv"] = ["eda"],
        ["BVP.csv"] = ["bvp"],
        ["IBI.csv"] = ["ibi"],
        ["tags.csv"] = ["tag"],
    };

    /// <summary>Another table may have such a name too, but then it has headings.</summary>
    public static bool Recognises(string name, string head) =>
        Channels.ContainsKey(Path.GetFileName(name)) && !TableLayout.HasHeadings(head);

    public static string Read(FileText text, ImportRun run)
    {
        var names = Channels[Path.GetFileName(run.Options.Name)];
        var channels = Array.ConvertAll(names, Encoding.UTF8.GetBytes);

        // In a file of one column, a comma is a decimal comma.
        var delimiter =
            text.Head.Contains(';') ? ";"
            : text.Head.Contains('\t') || names is [not "ibi"] ? "\t"
            : ",";
        var sample = Rows(new StringReader(text.Head), delimiter).SelectMany(row => row.Cells).ToList();
        var (numbers, times) = (
            new CellNumbers(run.Options.Decimals, delimiter, sample),
            new CellTimes(TimeZoneInfo.Utc, run.Options.Dates, sample)
        );
        var device = run.DeviceOf(null, 1);
        var (start, hertz, index) = ((long?)null, 0.0, 0L);
        foreach (var (line, cells) in Rows(text, delimiter).TakeWhile(_ => device is not null))
        {
            run.BeginLine(line);
            if (names is ["tag"])
            {
                Add(channels[0], times.Read(numbers.Plain(cells[0])), cells[0], "1");
            }
            else if (start is null)
            {
                start =
                    times.Read(numbers.Plain(cells[0])) is { } time && PossibleTimes.Contains(time, run.Now)
                        ? time
                        : throw new QuestionException(
                            $"An E4 file begins with its start. {CellTimes.Problem(cells[0])}"
                        );
            }
            else if (names is ["ibi"])
            {
                Add(
                    channels[0],
                    numbers.TryRead(cells[0], out var seconds) ? After(seconds) : null,
                    cells[0],
                    cells.ElementAtOrDefault(1) ?? ""
                );
            }
            else if (hertz == 0)
            {
                hertz =
                    numbers.TryRead(cells[0], out var rate) && rate is > 0 and <= 1000
                        ? rate
                        : throw new QuestionException("The second row of an E4 file has its samples per second.");
            }
            else
            {
                var time = After(index++ / hertz);
                for (var column = 0; column < channels.Length; column++)
                {
                    Add(channels[column], time, cells[0], cells.ElementAtOrDefault(column) ?? "");
                }
            }
        }

        return "Empatica E4";

        long? After(double seconds) =>
            start + (long)Math.Clamp(Math.Round(seconds * UnixTime.Second), -UnixTime.End, UnixTime.End);

        void Add(byte[] channel, long? time, string timeCell, string cell)
        {
            if (time is null)
            {
                run.Reject(CellTimes.Problem(timeCell));
            }
            else if (numbers.TryRead(cell, out var value))
            {
                run.Add(device!, channel, time.Value, channels.Length == 3 ? value / StepsPerG : value);
            }
            else
            {
                run.AddUnread(channel, cell);
            }
        }
    }

    /// <summary>The rows from the first that could be a start, which passes over a title.</summary>
    private static IEnumerable<(int Line, string[] Cells)> Rows(TextReader text, string delimiter) =>
        FileText
            .Rows(text, delimiter)
            .Select(row => row with { Cells = Array.ConvertAll(row.Cells, cell => cell.TrimEnd(',')) })
            .SkipWhile(row => row.Cells[0].Count(char.IsAsciiDigit) < 9 && row.Cells[0] is not [>= '0' and <= '9', ..]);
}
