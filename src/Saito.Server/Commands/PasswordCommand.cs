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
        command.SetAction(
            async (parsed, cancel) =>
            {
                using var server = ServerClient.For(parsed);
                var route = $"/api/accounts/{Uri.EscapeDataString(parsed.GetRequiredValue(name))}/password";
                Console.WriteLine((await server.CallAsync<NewPassword>(HttpMethod.Post, route, null, cancel)).Password);
            }
        );
        return command;
    }
}
