using System.Text.Json;
using Saito.Classroom;

namespace Saito.Server.Dashboard.Forms;

/// <summary>Keeps a form that was opened earlier from overwriting newer work.</summary>
internal static class StaleForm
{
    /// <summary>The hidden field with the stored values that the form was drawn from, by label.</summary>
    public const string Field = "__basedOn";

    /// <summary>Null if the request does not say, as a script's need not.</summary>
    public static Dictionary<string, string>? BasisOf(HttpRequest request)
    {
        if (!request.HasFormContentType || !request.Form.TryGetValue(Field, out var json))
        {
            return null;
        }

        try
        {
            return JsonSerializer.Deserialize<Dictionary<string, string>>(json.ToString());
        }
        catch (JsonException)
        {
            throw new SchoolException("The form could not be read. Reload the page.");
        }
    }

    /// <summary>A sentence for each value that differs.</summary>
    public static List<string> Changes(
        IReadOnlyDictionary<string, string> before,
        IReadOnlyDictionary<string, string> now
    )
    {
        var changes = new List<string>();
        foreach (var label in now.Keys.Union(before.Keys))
        {
            var oldValue = before.GetValueOrDefault(label) ?? "";
            var newValue = now.GetValueOrDefault(label) ?? "";
            if (oldValue != newValue)
            {
                changes.Add($"{label}: was {Quoted(oldValue)}, and is now {Quoted(newValue)}.");
            }
        }

        return changes;
    }

    private static string Quoted(string value) => value.Length == 0 ? "empty" : $"\"{value}\"";
}
