using System.CommandLine;
using Saito.Server.Client;

namespace Saito.Server.Commands;

internal static class ServerAction
{
    /// <summary>Sets an action that calls the running server's API and returns the exit code.</summary>
    public static void SetServerAction(
        this Command command,
        Func<ServerClient, ParseResult, CancellationToken, Task<int>> action
    )
    {
        command.SetAction(
            async (parsed, cancel) =>
            {
                using var server = ServerClient.For(parsed);
                return await action(server, parsed, cancel);
            }
        );
    }
}
