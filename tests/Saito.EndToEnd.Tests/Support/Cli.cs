namespace Saito.EndToEnd.Tests.Support;

/// <summary>Runs a command of the real program to its end.</summary>
internal static class Cli
{
    public static Task<(int ExitCode, string Output, string Errors)> RunAsync(params string[] arguments) =>
        Child.RunAsync(SaitoProcess.Program, arguments);

    /// <summary>Asserts that the command succeeds, and returns what it printed.</summary>
    public static async Task<string> SucceedAsync(params string[] arguments)
    {
        var (exitCode, output, errors) = await RunAsync(arguments);
        Assert.True(exitCode == 0, errors + output);
        return output;
    }

    /// <summary>Asserts that the command succeeds without a word on its error stream, and returns its output.</summary>
    public static async Task<string> SucceedQuietlyAsync(params string[] arguments)
    {
        var (exitCode, output, errors) = await RunAsync(arguments);
        Assert.Equal((0, ""), (exitCode, errors));
        return output;
    }

    /// <summary>Asserts that the command fails, and returns its errors.</summary>
    public static async Task<string> FailAsync(params string[] arguments)
    {
        var (exitCode, _, errors) = await RunAsync(arguments);
        Assert.Equal(1, exitCode);
        return errors;
    }
}
