using System.Diagnostics.CodeAnalysis;

namespace Saito.Classroom;

/// <summary>A change that cannot be made as asked. The message is for the teacher or admin who asked.</summary>
public sealed class SchoolException(string message) : Exception(message)
{
    public const int LongestName = 200;
    public const int LongestNote = 4_000;

    public static void Unless([DoesNotReturnIf(false)] bool condition, string message)
    {
        if (!condition)
        {
            throw new SchoolException(message);
        }
    }

    /// <summary>One line of text that must be given, trimmed.</summary>
    public static string Required(string? text, string what)
    {
        var line = Line(text, what);
        Unless(line.Length > 0, $"Fill in {what}.");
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
