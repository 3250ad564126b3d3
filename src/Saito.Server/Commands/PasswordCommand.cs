using System.CommandLine;
using Saito.Server.Api;
using Saito.Server.Client;
using Saito.Server.Configuration;

namespace Saito.Server.Commands;

internal static class PasswordCommand
{
    public static Command Create()
    {
        var name = new Argument<string>("name") { Description = "The account's user name." };
        var command = new Command("reset-password", "Give an account on a running server a new password, and print it.")
        {
            SettingOptions.Data,
            SettingOptions.Config,
            name,
        };
        command.SetServerAction((server, parsed, cancel) => ResetAsync(server, parsed.GetRequiredValue(name), cancel));
        return command;
    }

    private static async Task<int> ResetAsync(ServerClient server, string name, CancellationToken cancel)
    {
        var route = $"/api/accounts/{Uri.EscapeDataString(name)}/password";
        var reset = await server.CallAsync<NewPassword>(HttpMethod.Post, route, null, cancel);
        Console.WriteLine(reset.Password);
        return 0;
    }
}
