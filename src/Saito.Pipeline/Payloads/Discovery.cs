using System.Text;
using System.Text.Json;
using Saito.Pipeline.Devices;
using Saito.Pipeline.Vocabulary;

namespace Saito.Pipeline.Payloads;

/// <summary>
/// Home Assistant's discovery messages, which are the only place where ESPHome says what unit a topic's values are in.
/// </summary>
internal static class Discovery
{
    private const int TopicsPerSender = 10_000;
    private const int LongestTopic = 256;

    public static void Read(ReadOnlySpan<byte> payload, Device sender)
    {
        try
        {
            var json = new Utf8JsonReader(payload);
            json.Read();
            var topic = Either(json, "stat_t"u8, "state_topic"u8);
            if (
                topic.Length is > 0 and <= LongestTopic
                && sender.Units.Dictionary.Count < (sender.IsGateway ? TopicsPerSender : Limits.ChannelsPerDevice)
            )
            {
                sender.Units.Dictionary[Encoding.UTF8.GetString(topic)] = Unit.Of(
                    Either(json, "unit_of_meas"u8, "unit_of_measurement"u8)
                );
            }
        }
        catch (JsonException)
        {
            // An empty message is how a sensor is withdrawn. Neither it nor a broken one holds a reading.
        }
    }

    private static ReadOnlySpan<byte> Either(Utf8JsonReader json, ReadOnlySpan<byte> brief, ReadOnlySpan<byte> full)
    {
        var value = json.Property(brief);
        value = value.TokenType == JsonTokenType.None ? json.Property(full) : value;
        return value.TokenType == JsonTokenType.String ? value.Text() : default;
    }
}
