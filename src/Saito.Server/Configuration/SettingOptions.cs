using System.CommandLine;

namespace Saito.Server.Configuration;

/// <summary>
/// Options that are also settings: <c>--sql-server</c> is <c>Saito:SqlServer</c>, and wins over the environment, which
/// wins over the file.
/// </summary>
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
        var given = new Dictionary<string, string?>();
        foreach (var option in options.Append(Data))
        {
            var result = parsed.GetResult(option);
            if (result is null || result.Implicit)
            {
                continue;
            }

            // A flag such as --tls has no value after it.
            var name = option.Name.Replace("-", "", StringComparison.Ordinal);
            given[$"{Settings.Section}:{name}"] = result.Tokens.Count > 0 ? result.Tokens[^1].Value : "true";
        }
        var file = parsed.GetValue(Config);
        return new ConfigurationBuilder()
            .AddJsonFile(Path.GetFullPath(file ?? "saito.json"), optional: file is null)
            .AddEnvironmentVariables()
            .AddInMemoryCollection(given)
            .Build();
    }
}
