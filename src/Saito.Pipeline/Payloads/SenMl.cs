using System.Buffers;
using System.Buffers.Text;
using System.Globalization;
using System.Text.Json;
using Saito.Pipeline.Vocabulary;
using Saito.Storage;

namespace Saito.Pipeline.Payloads;

/// <summary>A SenML pack in JSON, resolved as in RFC 8428, section 4. The base fields last from record to record.</summary>
internal ref struct SenMl
{
    private const int Version = 10;
    private const long LeastUnixTime = (1L << 28) * UnixTime.Second;

    private static readonly SearchValues<byte> NameBytes = SearchValues.Create(
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-:./_"u8
    );

    private ReadOnlySpan<byte> _baseName,
        _baseUnit,
        _name,
        _unit,
        _text;
    private double? _baseValue,
        _baseSum,
        _value,
        _sum,
        _version;
    private long _baseTime,
        _time;
    private int _valueFields;
    private bool _isText,
        _takesBase,
        _isMalformed;
    private string? _packProblem;

    // The first thing in the pack to have a well-known channel, as a hash of its name. A second must not be mixed in with it.
    private ulong? _owner;

    public static void Read(ReadOnlySpan<byte> payload, Message message) =>
        DeviceJson.Read(payload, message, static (ref json, message) =>
        {
            var pack = default(SenMl);
            Span<byte> room = stackalloc byte[NamedValue.NameRoom];
            var records = 0;
            for (; json.NextItem(); records++)
            {
                if (json.TokenType == JsonTokenType.StartObject)
                {
                    pack.ReadRecord(ref json);
                    pack.Resolve(room, message);
                }
                else
                {
                    message.Reject("A SenML record is a JSON object.", json.SkipValue());
                }
            }

            if (pack._packProblem is { } problem)
            {
                message.Restart();
                message.Reject(problem, records);
            }
        });

    private void ReadRecord(scoped ref Utf8JsonReader json)
    {
        _name = _unit = _text = default;
        (_value, _sum, _time, _valueFields, _isText, _isMalformed) = (null, null, 0, 0, false, false);
        while (json.NextProperty(out var label))
        {
            var text = json.IsAtContainer() ? default : json.Text();
            json.Skip();
            ReadField(label, text);
        }

        _version ??= Version;
    }

    private void ReadField(ReadOnlySpan<byte> label, ReadOnlySpan<byte> text)
    {
        switch (label)
        {
            case [(byte)'n']:
                _name = text;
                break;
            case [(byte)'u']:
                _unit = text;
                break;
            case [(byte)'t']:
                _isMalformed |= !TryReadTime(text, out _time);
                break;
            case [(byte)'s']:
                _isMalformed |= (_sum = Number(text)) is null;
                break;
            case [(byte)'v'] or [(byte)'v', (byte)'s' or (byte)'b' or (byte)'d']:
                _text = text;
                _valueFields++;
                _isText = label is [_, not (byte)'b'];
                (_value, _takesBase) = (_isText ? null : Number(text), label.Length == 1);
                break;
            case [(byte)'b', (byte)'n']:
                _baseName = text;
                break;
            case [(byte)'b', (byte)'u']:
                _baseUnit = text;
                break;
            case [(byte)'b', (byte)'t']:
                _packProblem ??= TryReadTime(text, out _baseTime) ? null : "\"bt\" is not a number.";
                break;
            case [(byte)'b', (byte)'v']:
                _packProblem ??= (_baseValue = Number(text)) is null ? "\"bv\" is not a number." : null;
                break;
            case [(byte)'b', (byte)'s']:
                _packProblem ??= (_baseSum = Number(text)) is null ? "\"bs\" is not a number." : null;
                break;
            case [(byte)'b', (byte)'v', (byte)'e', (byte)'r']:
                var version = Number(text);
                _packProblem ??=
                    version is >= 1 and <= Version && version == (_version ??= version)
                        ? null
                        : $"All records of a SenML pack need one version, of at most {Version}.";
                break;
            case [.., (byte)'_']:
                _packProblem ??=
                    $"The SenML field {Rejects.Quote(label)} must be understood for the pack to be used, and Saito does not know it.";
                break;
        }
    }

    private void Resolve(scoped Span<byte> room, Message message)
    {
        var hasSum = _sum is not null || (_baseSum is not null && (_valueFields > 0 || !_name.IsEmpty));
        if (_valueFields == 0 && !hasSum && _name.IsEmpty && !_isMalformed)
        {
            return;
        }

        scoped ReadOnlySpan<byte> name = NamedValue.Join(
            room,
            NamedValue.Join(room, 0, default, _baseName).Length,
            default,
            _name
        );
        var problem =
            name.IsEmpty || name.ContainsAnyExcept(NameBytes) || !char.IsAsciiLetterOrDigit((char)name[0])
                ? "A SenML name starts with a letter or digit, and holds only those and - : . / _"
            : _isMalformed ? "In SenML, \"t\" and \"s\" are numbers."
            : _valueFields > 1 || (_valueFields == 0 && !hasSum)
                ? "A SenML record has exactly one of v, vs, vb and vd, or else a sum."
            : null;
        if (problem is not null)
        {
            message.Reject(problem);
            return;
        }

        var unitText = _unit.IsEmpty ? _baseUnit : _unit;
        var leaf = name[(name.LastIndexOfAny("/:"u8) + 1)..];
        var thing = name[..^leaf.Length].TrimEnd("/:"u8);
        var isOwn = message.TrySwitchToKnownDevice(thing);
        if (Meaning.Of(leaf) is not null && (isOwn || IsOwner(thing)))
        {
            name = leaf;
        }
        else if (_name.IsEmpty)
        {
            // Records without names of their own are told apart by their units.
            name =
                unitText.SequenceEqual("beat/min"u8) && IsOwner(name)
                    ? "hr"u8
                    : NamedValue.Join(room, name.Length, "/"u8, unitText);
        }

        AddValue(name, Unit.Of(unitText), unitText, message);
        if (hasSum)
        {
            NamedValue.Add((byte[])[.. name, .. "_sum"u8], Unit.Unstated, (_baseSum ?? 0) + (_sum ?? 0), message);
        }

        var time = _baseTime + _time;
        if (time >= LeastUnixTime)
        {
            message.EndMoment(time);
        }
        else
        {
            message.EndMomentFromNow(time);
        }
    }

    private readonly void AddValue(
        scoped ReadOnlySpan<byte> name,
        Unit unit,
        ReadOnlySpan<byte> unitText,
        Message message
    )
    {
        if ((_takesBase && _baseValue is { } offset ? offset + _value : _value) is { } value)
        {
            // SenML's % is a ratio, though many devices send a percentage with it.
            NamedValue.Add(name, unitText is [(byte)'%'] && value <= 1 ? Unit.Ratio : unit, value, message);
        }
        else if (_isText && !Badge.IsChannel(name))
        {
            message.Reject($"The value of {Rejects.Quote(name)} is text or binary data, and Saito stores numbers.");
        }
        else if (_valueFields > 0)
        {
            NamedValue.Read(name, unit, _text, message);
        }
    }

    private bool IsOwner(scoped ReadOnlySpan<byte> thing)
    {
        var hash = System.IO.Hashing.XxHash3.HashToUInt64(thing);
        return hash == (_owner ??= hash);
    }

    private static double? Number(ReadOnlySpan<byte> text) => Numbers.TryRead(text, out var value) ? value : null;

    private static bool TryReadTime(ReadOnlySpan<byte> text, out long time)
    {
        const long Farthest = UnixTime.End / UnixTime.Second;
        if (Utf8Parser.TryParse(text, out long whole, out var length) && length == text.Length)
        {
            time = Math.Clamp(whole, -Farthest, Farthest) * UnixTime.Second;
            return true;
        }

        var isNumber = decimal.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out var seconds);
        time = (long)(Math.Clamp(seconds, -Farthest, Farthest) * UnixTime.Second);
        return isNumber;
    }
}
