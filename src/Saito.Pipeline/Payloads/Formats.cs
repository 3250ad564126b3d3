using System.Text;
using System.Text.Json;
using Saito.Pipeline.Ingest;

namespace Saito.Pipeline.Payloads;

internal enum Format
{
    Unknown,
    Chatter,
    Discovery,
    Native,
    NativeNumber,
    NamedJson,
    NamedNumber,
    ThingsBoardGateway,
    SenMl,
    LineProtocol,
    Tasmota,
    Zigbee2Mqtt,
    Theengs,
    SensorLogger,
}

/// <summary>Tells formats apart by their payloads, and hands each to its decoder.</summary>
internal static class Formats
{
    /// <summary>Each sign is one that Saito's own JSON would reject, so nothing that it can store is taken for another format.</summary>
    public static Format Of(ReadOnlySpan<byte> payload, Format otherwise)
    {
        if (payload.StartsWith("{\"ts\""u8) || payload.StartsWith("[{\"ts\""u8))
        {
            return otherwise;
        }

        payload = payload[(payload.StartsWith(Encoding.UTF8.Preamble) ? 3 : 0)..].TrimStart(" \t\r\n"u8);
        return payload is [(byte)'{' or (byte)'[', ..] ? OfJson(payload) ?? otherwise
            : payload.Contains((byte)'=') && payload.Contains((byte)' ') ? Format.LineProtocol
            : otherwise;
    }

    /// <summary>Reads a payload of a format that carries its own channel names.</summary>
    public static void Read(Format format, ReadOnlySpan<byte> payload, Message message)
    {
        switch (format)
        {
            case Format.Native:
                NativeJson.Read(payload, message);
                break;
            case Format.SenMl:
                SenMl.Read(payload, message);
                break;
            case Format.LineProtocol:
                LineProtocol.Read(payload, message);
                break;
            case Format.SensorLogger:
                SensorLogger.Read(payload, message);
                break;
            case Format.ThingsBoardGateway:
                NamedJson.ReadGateway(payload, message);
                break;
            default:
                var dialect = format switch
                {
                    Format.Tasmota => NamedJson.Tasmota(payload),
                    Format.Zigbee2Mqtt => NamedJson.Zigbee2Mqtt,
                    Format.Theengs => NamedJson.Theengs,
                    _ => NamedJson.Plain,
                };
                dialect.Read(payload, message);
                break;
        }
    }

    private static Format? OfJson(ReadOnlySpan<byte> payload)
    {
        try
        {
            var json = new Utf8JsonReader(payload, isFinalBlock: false, default);
            var isList = json.Read() && json.TokenType == JsonTokenType.StartArray;
            if (isList && (!json.Read() || json.TokenType != JsonTokenType.StartObject))
            {
                return null;
            }

            while (json.NextProperty(out var key))
            {
                if (json.IsAtContainer())
                {
                    return !isList && key.SequenceEqual("payload"u8) && json.TokenType == JsonTokenType.StartArray && json.Read() && json.TokenType == JsonTokenType.StartObject
                        ? Format.SensorLogger : null;
                }

                if (json.TokenType == JsonTokenType.String && OfLabel(key, isList) is { } format && !Numbers.TryRead(json.Text(), out _))
                {
                    return format;
                }
            }
        }
        catch (JsonException)
        {
            // The decoder mends it or says what is wrong.
        }

        return null;
    }

    private static Format? OfLabel(ReadOnlySpan<byte> key, bool isList) =>
        isList ? (key.SequenceEqual("bn"u8) || key.SequenceEqual("n"u8) ? Format.SenMl : null)
        : key.SequenceEqual("Time"u8) ? Format.Tasmota
        : key.SequenceEqual("model_id"u8) ? Format.Theengs
        : null;
}
