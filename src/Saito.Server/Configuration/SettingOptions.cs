using System.CommandLine;

namespace Saito.Server.Configuration;

/// <summary>Options that are also settings: <c>--sql-server</c> is <c>Saito:SqlServer</c>, and wins over the environment, which wins over the file.</summary>
internal static class SettingOptions
{
    public static readonly Option<string> Data = new("--data")
    {
        Description = "The data folder, on the fast volume. Default: saito-data.",
        HelpName = "DIR",
        Recursive = true,
    };

    public static readonly Option<string> Config = new("--config")
    {
        Description = "A JSON file of settings. Default: saito.json, if it exists.",
        HelpName = "FILE",
        Recursive = true,
    };

    public static Option<T> Of<T>(string name, string? valueName, string description) =>
        new(name) { Description = description, HelpName = valueName };

    public static IConfiguration Read(ParseResult parsed, params IEnumerable<Option> options)
    {
        var given = options
            .Append(Data)
            .Select(parsed.GetResult)
            .Where(result => result is { Implicit: false })
            .ToDictionary(
                result => $"{Settings.Section}:{result!.Option.Name.Replace("-", "", StringComparison.Ordinal)}",
                result => (string?)(result!.Tokens is [.., var token] ? token.Value : "true")
            );
        var file = parsed.GetValue(Config);
        return new ConfigurationBuilder()
            .AddJsonFile(Path.GetFullPath(file ?? "saito.json"), optional: file is null)
            .AddEnvironmentVariables()
            .AddInMemoryCollection(given)
            .Build();
    }
}
