using Saito.Pipeline;
using Saito.Server.Configuration;
using Saito.Storage;

namespace Saito.Server.Client;

internal static class Failures
{
    /// <summary>Shows a failure that the user can mend as one message, and leaves its stack to any other.</summary>
    public static async Task<int> ReportAsync(Func<Task<int>> command)
    {
        try
        {
            return await command();
        }
        catch (OperationCanceledException)
        {
            return 130;
        }
        catch (Exception error)
            when (error
                    is UserException
                        or BadHttpRequestException
                        or StoreException
                        or InvalidDataException
                        or System.Net.Sockets.SocketException
                || Disk.IsFailure(error)
            )
        {
            await Console.Error.WriteLineAsync($"saito: {error.Message}");
            return 1;
        }
    }
}
