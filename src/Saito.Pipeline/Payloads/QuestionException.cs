namespace Saito.Pipeline.Payloads;

/// <summary>A file cannot be read without a guess. The message asks, and names the option that answers.</summary>
public sealed class QuestionException(string message) : Exception(message)
{
    internal static QuestionException Zone(string time) =>
        new(
            $"Which time zone is \"{time}\" in? Give --time-zone, "
                + "such as --time-zone America/Los_Angeles or --time-zone UTC."
        );
}
