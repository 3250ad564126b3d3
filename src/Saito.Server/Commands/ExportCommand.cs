using System.CommandLine;
using Saito.Pipeline;
using Saito.Server.Client;
using Saito.Server.Configuration;

namespace Saito.Server.Commands;

internal static class ExportCommand
{
    public static Command Create()
    {
        Option<string>[] filters =
        [
            new("--device") { Description = "Only this device.", HelpName = "NAME" },
            new("--channel") { Description = "Only this channel.", HelpName = "NAME" },
            new("--from")
            {
                Description = "From this time on: ISO 8601, in UTC unless it says otherwise.",
                HelpName = "TIME",
            },
            new("--to") { Description = "Up to, and without, this time.", HelpName = "TIME" },
            new("--bucket")
            {
                Description = "Give min, mean and max for each stretch of this length, such as 10s or 5m.",
                HelpName = "LENGTH",
            },
        ];
        var frames = new Option<bool>("--frames") { Description = "Export mat frames instead of readings." };
        var json = new Option<bool>("--json") { Description = "Write JSON instead of CSV." };
        var output = new Option<string>("--output", "-o")
        {
            Description = "Write to this file instead of standard output.",
            HelpName = "FILE",
        };
        var command = new Command("export", "Write readings from a running server as CSV.")
        {
            SettingOptions.Data,
            SettingOptions.Config,
            frames,
            json,
            output,
        };
        Array.ForEach(filters, command.Add);
        command.SetAction(
            async (parsed, cancel) =>
            {
                using var server = ServerClient.For(parsed);
                var query = QueryString.Create(
                    filters.Select(filter => KeyValuePair.Create(filter.Name[2..], parsed.GetValue(filter)))
                );
                var route = parsed.GetValue(frames) ? "/api/frames" : "/api/readings";
                using var response = await server.SendAsync(
                    HttpMethod.Get,
                    route + query,
                    null,
                    parsed.GetValue(json) ? "application/json" : "text/csv",
                    cancel
                );
                await using var target = parsed.GetValue(output) is { } path
                    ? Disk.OpenToWrite(path)
                    : Console.OpenStandardOutput();
                try
                {
                    await response.Content.CopyToAsync(target, cancel);
                }
                catch (HttpRequestException error)
                {
                    throw new UserException($"The export broke off and is incomplete. {error.InnerException?.Message}");
                }
            }
        );
        return command;
    }
}
