using System.CommandLine;
using Saito.Server.Client;
using Saito.Server.Configuration;

namespace Saito.Server.Commands;

internal static class HealthCommand
{
    public static Command Create()
    {
        var command = new Command("health", "Exit with 0 if the server is running and accepts readings.")
        {
            SettingOptions.Data,
            SettingOptions.Config,
        };
        command.SetServerAction((server, _, cancel) => CheckAsync(server, cancel));
        return command;
    }

    private static async Task<int> CheckAsync(ServerClient server, CancellationToken cancel)
    {
        using var response = await server.SendAsync(HttpMethod.Get, "/healthz", null, "text/plain", cancel);
        Console.Write(await response.Content.ReadAsStringAsync(cancel));
        return 0;
    }
}
