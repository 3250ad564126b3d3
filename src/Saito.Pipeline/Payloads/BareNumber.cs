using System.Text;

namespace Saito.Pipeline.Payloads;

/// <summary>A payload that is one number, for the channel that its topic names.</summary>
internal static class BareNumber
{
    public static void Read(ReadOnlySpan<byte> channel, ReadOnlySpan<byte> payload, Message message)
    {
        var text = payload[Ascii.Trim(payload)].Trim((byte)'"');
        if (!Badge.TryReadValue(channel, text, out var value))
        {
            message.Reject(
                text is [(byte)'{' or (byte)'[', ..]
                    ? "A topic that ends in a channel takes a bare number. Publish JSON on saito/DEVICE."
                    : Numbers.Problem(channel, text)
            );
        }
        else if (message.Channel(channel, out var problem) is >= 0 and var slot)
        {
            message.Add(slot, value);
            message.EndMoment(null);
        }
        else
        {
            message.Reject(problem!);
        }
    }
}
