using System.Buffers;
using System.Text;
using System.Text.Json;

namespace Saito.Pipeline.Payloads;

/// <summary>
/// A mat's frame is kept as compact JSON, each cell in the shortest form that reads back exactly and null for a missing
/// one. So it takes about the room that it came in, and the same frame always has the same text.
/// </summary>
public static class MatFrame
{
    public const string Channel = "grid";

    [ThreadStatic]
    private static ArrayBufferWriter<byte>? _text;

    /// <summary>Reads the array of rows that starts at the current token.</summary>
    internal static void Read(ref Utf8JsonReader json, ReadOnlySpan<byte> channel, Message message)
    {
        var start = json;
        var text = _text ??= new ArrayBufferWriter<byte>();
        text.ResetWrittenCount();
        string? problem = "A grid is an array of rows of equal length, and a row is an array of numbers.";
        if (TryCopy(ref json, text, out var badCells) && message.TryGetSlot(channel, out var slot, out problem))
        {
            message.AddFrame(slot, Encoding.UTF8.GetString(text.WrittenSpan));
            if (badCells > 0)
            {
                message.Reject(
                    "Cells of this grid are not numbers. The frame was stored with null in their place.",
                    badCells
                );
            }
        }
        else
        {
            json = start;
            json.Skip();
            message.Reject(problem);
        }
    }

    private static bool TryCopy(ref Utf8JsonReader json, ArrayBufferWriter<byte> text, out int badCells)
    {
        using var output = new Utf8JsonWriter(text, new JsonWriterOptions { SkipValidation = true });
        var width = 0;
        badCells = 0;
        output.WriteStartArray();
        while (json.Read() && json.TokenType == JsonTokenType.StartArray)
        {
            var cells = 0;
            output.WriteStartArray();
            for (; json.Read() && json.TokenType >= JsonTokenType.String; cells++)
            {
                if (!Numbers.TryRead(json.Text(), out var cell))
                {
                    badCells += Numbers.IsMissing(json.Text()) ? 0 : 1;
                    output.WriteNullValue();
                }
                else if (double.IsPositive(cell) && (int)cell == cell)
                {
                    output.WriteNumberValue((int)cell);
                }
                else
                {
                    output.WriteNumberValue(cell);
                }
            }

            output.WriteEndArray();
            if (json.TokenType != JsonTokenType.EndArray || cells == 0 || (width > 0 && cells != width))
            {
                return false;
            }

            width = cells;
        }

        output.WriteEndArray();
        return json.TokenType == JsonTokenType.EndArray && width > 0;
    }
}
