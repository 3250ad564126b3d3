using Saito.Pipeline.Vocabulary;

namespace Saito.Pipeline.Payloads;

/// <summary>Adds a value that another system named, under Saito's name and in Saito's unit if it has them.</summary>
internal static class NamedValue
{
    /// <summary>
    /// Room for a name that is joined from parts. One that fills it is past the limit on names, and is rejected as
    /// such.
    /// </summary>
    public const int NameRoom = Limits.NameBytes + 4;

    public static void Read(
        ReadOnlySpan<byte> name,
        Unit unit,
        ReadOnlySpan<byte> text,
        Message message,
        int index = 0
    ) => Read(name, Meaning.Of(name), unit, text, message, index);

    /// <summary>For a caller that has looked the name up.</summary>
    public static void Read(
        ReadOnlySpan<byte> name,
        Meaning? meaning,
        Unit unit,
        ReadOnlySpan<byte> text,
        Message message,
        int index = 0
    )
    {
        var channel = Meaning.Resolve(name, meaning, ref unit);
        if (Badge.TryReadValue(channel, text, out var value) || TryReadSwitch(text, out value))
        {
            Store(channel, unit.Convert(value), message, index);
        }
        else
        {
            message.Reject(Numbers.Problem(name, text));
        }
    }

    public static void Add(ReadOnlySpan<byte> name, Unit unit, double value, Message message) =>
        Store(Meaning.Resolve(name, ref unit), unit.Convert(value), message, 0);

    /// <summary>
    /// Writes <paramref name="part"/> after the first <paramref name="length"/> bytes of a name, and returns the whole.
    /// </summary>
    public static Span<byte> Join(Span<byte> room, int length, ReadOnlySpan<byte> separator, ReadOnlySpan<byte> part)
    {
        Append(room, ref length, length == 0 || part.IsEmpty ? default : separator);
        Append(room, ref length, part);
        return room[..length];

        static void Append(Span<byte> room, ref int length, ReadOnlySpan<byte> text)
        {
            var fits = Math.Min(text.Length, room.Length - length);
            text[..fits].CopyTo(room[length..]);
            length += fits;
        }
    }

    private static void Store(ReadOnlySpan<byte> channel, double value, Message message, int index)
    {
        if (!double.IsFinite(value))
        {
            message.Reject($"The value of {Rejects.Quote(channel)} is too large for a 64-bit float.");
        }
        else
        {
            message.Add(channel, value, index);
        }
    }

    private static bool TryReadSwitch(ReadOnlySpan<byte> text, out double value)
    {
        value = text.SequenceEqual("ON"u8) ? 1 : 0;
        return value == 1 || text.SequenceEqual("OFF"u8);
    }
}
