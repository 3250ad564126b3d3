using System.Diagnostics.CodeAnalysis;

namespace Saito.Classroom;

/// <summary>A change that cannot be made as asked. The message is for the teacher or admin who asked.</summary>
public sealed class SchoolException(string message) : Exception(message)
{
    public const int LongestName = 200;
    public const int LongestNote = 4_000;

    /// <summary>The name of the form's field that is at fault, if one is.</summary>
    public string? Field { get; init; }

    /// <summary>Runs a check, and puts its failure down to a field.</summary>
    public static void InField(string field, Action check)
    {
        try
        {
            check();
        }
        catch (SchoolException refusal)
        {
            throw new SchoolException(refusal.Message) { Field = field };
        }
    }

    public static void Unless([DoesNotReturnIf(false)] bool condition, string message, string? field = null)
    {
        if (!condition)
        {
            throw new SchoolException(message) { Field = field };
        }
    }

    /// <summary>One line of text that must be given, trimmed.</summary>
    public static string Required(string? text, string what, string? field = null)
    {
        var line = Line(text, what);
        Unless(line.Length > 0, $"Fill in {what}.", field);
        return line;
    }

    /// <summary>One line of text, with its spaces tidied.</summary>
    public static string Line(string? text, string what)
    {
        var words = (text ?? "").Split((char[]?)null, StringSplitOptions.RemoveEmptyEntries);
        return Note(string.Join(' ', words), what, LongestName);
    }

    public static string Note(string? text, string what, int longest = LongestNote)
    {
        var note = (text ?? "").Replace("\0", "", StringComparison.Ordinal).Trim();
        Unless(note.Length <= longest, $"Shorten {what} to {longest} characters.");
        return note;
    }
}
