using System.Net.Sockets;
using Saito.Pipeline;
using Saito.Server.Configuration;
using Saito.Storage;

namespace Saito.Server.Client;

internal static class Failures
{
    // What shells expect of a program that Ctrl+C ended.
    private const int InterruptedExitCode = 130;

    /// <summary>
    /// Prints an error that the user can fix as one message. Any other is a bug, and keeps its stack trace.
    /// </summary>
    public static async Task<int> ReportAsync(Func<Task<int>> command)
    {
        try
        {
            return await command();
        }
        catch (OperationCanceledException)
        {
            return InterruptedExitCode;
        }
        catch (Exception error) when (UserCanFix(error))
        {
            await Console.Error.WriteLineAsync($"saito: {error.Message}");
            return 1;
        }
    }

    private static bool UserCanFix(Exception error) =>
        error is UserException or BadHttpRequestException or StoreException or InvalidDataException or SocketException
        || Disk.IsFailure(error);
}
