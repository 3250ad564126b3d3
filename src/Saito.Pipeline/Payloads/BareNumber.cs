using System.Text;

namespace Saito.Pipeline.Payloads;

/// <summary>A payload that is one number, for the channel that its topic names.</summary>
internal static class BareNumber
{
    public static void Read(ReadOnlySpan<byte> name, ReadOnlySpan<byte> payload, Message message)
    {
        var channel = message.ChannelName(name);
        var text = payload[Ascii.Trim(payload)].Trim((byte)'"');
        if (Badge.TryReadValue(channel, text, out var value))
        {
            message.Add(channel, value);
            message.EndMoment(null);
        }
        else if (text.StartsWith("{"u8) || text.StartsWith("["u8))
        {
            message.Reject("A topic that ends in a channel takes a bare number. Publish JSON on saito/DEVICE.");
        }
        else
        {
            message.Reject(Numbers.Problem(name, text));
        }
    }
}
