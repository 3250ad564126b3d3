using System.Globalization;
using Spectre.Console;

namespace Saito.Server.Commands;

internal static class Terminal
{
    public static string Time(DateTime? time) => time?.ToString("u", CultureInfo.InvariantCulture) ?? "";

    /// <summary>A table for a person, or tab-separated lines for a pipe.</summary>
    public static void WriteTable(string[] header, IEnumerable<string[]> rows, string ifEmpty)
    {
        var all = rows.ToList();
        if (all.Count == 0)
        {
            Console.Error.WriteLine(ifEmpty);
        }
        else if (Console.IsOutputRedirected)
        {
            Console.WriteLine(string.Join('\n', all.Prepend(header).Select(row => string.Join('\t', row))));
        }
        else
        {
            var table = new Table().SimpleBorder().AddColumns(header);
            all.ForEach(row => table.AddRow(row.Select(cell => new Text(cell))));
            AnsiConsole.Write(table);
        }
    }
}
