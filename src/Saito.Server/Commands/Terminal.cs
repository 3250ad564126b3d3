using Spectre.Console;

namespace Saito.Server.Commands;

internal static class Terminal
{
    /// <summary>Shows a bar, on standard error, for work that reports its progress from 0 to 1.</summary>
    public static Task WithProgressAsync(string title, Func<Action<double>, Task> work)
    {
        if (Console.IsErrorRedirected)
        {
            return work(_ => { });
        }

        var console = AnsiConsole.Create(new AnsiConsoleSettings { Out = new AnsiConsoleOutput(Console.Error) });
        return console
            .Progress()
            .StartAsync(progress =>
            {
                var bar = progress.AddTask(title, maxValue: 1);
                return work(fraction => bar.Value = fraction);
            });
    }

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
            foreach (var row in all)
            {
                table.AddRow(row.Select(cell => new Text(cell)));
            }
            AnsiConsole.Write(table);
        }
    }
}
