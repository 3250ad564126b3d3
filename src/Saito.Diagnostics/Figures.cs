using System.Globalization;
using System.Text.Json;
using System.Text.Json.Serialization;

namespace Saito.Diagnostics;

/// <summary>How the commands that measure write their figures.</summary>
public static class Figures
{
    private static readonly JsonSerializerOptions Options = new(JsonSerializerDefaults.Web)
    {
        WriteIndented = true,
        Converters = { new JsonStringEnumConverter(JsonNamingPolicy.CamelCase) },
    };

    public static string Count(double number) => number.ToString("N0", CultureInfo.InvariantCulture);

    public static string Milliseconds(double time) =>
        time.ToString(time < 1 ? "0.000" : "0.0", CultureInfo.InvariantCulture);

    public static string ToJson<T>(T figures) => JsonSerializer.Serialize(figures, Options);
}
