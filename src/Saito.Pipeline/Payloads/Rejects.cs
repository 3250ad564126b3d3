using System.Text;
using Saito.Storage.Catalog;

namespace Saito.Pipeline.Payloads;

/// <summary>Makes rejects whose texts any database can hold, whatever bytes were sent.</summary>
internal static class Rejects
{
    private const int QuotedBytes = 60;

    public static Reject Of(
        long time,
        string device,
        ReadOnlySpan<char> topic,
        ReadOnlySpan<byte> payload,
        string reason
    ) =>
        new()
        {
            Time = time,
            Device = device,
            Topic = Clean(topic),
            Payload = Clean(Encoding.UTF8.GetString(payload[..Math.Min(payload.Length, Reject.MaxTextLength + 1)])),
            Reason = Clean(reason),
        };

    /// <summary>A sender's text in quotes, short enough for a sentence.</summary>
    public static string Quote(ReadOnlySpan<byte> text) =>
        text.Length <= QuotedBytes
            ? $"\"{Encoding.UTF8.GetString(text)}\""
            : $"\"{Encoding.UTF8.GetString(text[..QuotedBytes])}…\"";

    private static string Clean(ReadOnlySpan<char> text)
    {
        if (text.Length > Reject.MaxTextLength)
        {
            var kept = text[..(Reject.MaxTextLength - 1)];
            text = string.Concat(char.IsHighSurrogate(kept[^1]) ? kept[..^1] : kept, "…");
        }

        return text.ToString().Replace('\0', '\uFFFD');
    }
}
