using System.Globalization;

namespace Saito.Pipeline;

/// <summary>Writes values for people to read, in the same way in the terminal, the log and the pages.</summary>
public static class Readable
{
    public static string Time(DateTime? time) => time?.ToString("u", CultureInfo.InvariantCulture) ?? "";

    public static string Word(Enum value) => value.ToString().ToLowerInvariant();

    public static string Size(long bytes)
    {
        var (unitBytes, unit) = bytes switch
        {
            < 1_000_000 => (1e3, "kB"),
            < 1_000_000_000 => (1e6, "MB"),
            _ => (1e9, "GB"),
        };
        return string.Create(CultureInfo.InvariantCulture, $"{bytes / unitBytes:0.#} {unit}");
    }
}
