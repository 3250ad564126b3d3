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
    public static string Required(string? text, string what) =>
        Line(text, what) is { Length: > 0 } line ? line : throw new SchoolException($"Fill in {what}.");

    /// <summary>One line of text, with its spaces tidied.</summary>
    public static string Line(string? text, string what) =>
        Note(
            string.Join(' ', (text ?? "").Split((char[]?)null, StringSplitOptions.RemoveEmptyEntries)),
            what,
            LongestName
        );

    public static string Note(string? text, string what, int longest = LongestNote) =>
        (text ?? "").Replace("\0", "", StringComparison.Ordinal).Trim() is var note && note.Length <= longest
            ? note
            : throw new SchoolException($"Shorten {what} to {longest} characters.");
}
