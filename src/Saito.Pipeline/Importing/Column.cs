using System.Text;
using System.Text.RegularExpressions;
using Saito.Pipeline.Payloads;
using Saito.Pipeline.Vocabulary;

namespace Saito.Pipeline.Importing;

internal enum Role
{
    /// <summary>The values of the channel that the heading names.</summary>
    Channel,
    Unused,
    Time,
    Date,
    Device,

    /// <summary>In a long table: the channel's name, its value and its unit.</summary>
    Name,
    Value,
    Unit,
}

/// <summary>What a table's heading says, such as <c>COPx[cm]</c>, <c>Skin temp (°F)</c> or <c>systolic_mmhg</c>.</summary>
internal sealed partial record Column(string Heading, string Name, string UnitText, Role Role)
{
    private static readonly NameTable<object> Roles = new()
    {
        {
            "time ts timestamp datetime timeutc timestamputc phonetimestamp elapsed elapsedtime second seconds minute minutes unixtime epoch",
            Role.Time
        },
        { "date", Role.Date },
        { "device deviceid devicename", Role.Device },
        { "channel metric field measurement", Role.Name },
        { "value", Role.Value },
        { "unit units", Role.Unit },
        { "sensortimestamp mocapframe deviceframe", Role.Unused },
    };

    private static readonly char[] Brackets = ['[', ']', '(', ')'];

    // OptiTrack Motive's export of a force plate names no units, and has its y axis from front to back.
    private static readonly string[] Motive = ["MocapTime=time[s]", "Cy=cop_x[m]", "Cx=cop_y[m]"];

    public static Column[] Of(string[] headings, IEnumerable<string> renames)
    {
        var all = headings.Contains("MocapTime", StringComparer.OrdinalIgnoreCase) ? renames.Concat(Motive) : renames;
        return Array.ConvertAll(headings, heading => Of(heading, all));
    }

    public static Column Of(string heading, IEnumerable<string> renames)
    {
        var text = renames.FirstOrDefault(rename => Renames(rename, heading))?[(heading.Length + 1)..].Trim()
            ?? heading;
        var (name, unit) = Bracketed().Match(text) is { Success: true } parts
            ? (parts.Groups[1].Value, parts.Groups[2].Value.Trim())
            : (text, "");
        if (
            unit.Length == 0
            && text.AsSpan().LastIndexOfAny('_', ' ') is > 0 and var at
            && IsUnitOf(text[..at], text[(at + 1)..])
        )
        {
            (name, unit) = (text[..at], text[(at + 1)..]);
        }

        return new Column(
            heading,
            name,
            unit,
            name.Length == 0 ? Role.Unused : (Role?)Roles.Find(name) ?? Role.Channel
        );
    }

    public static bool NamesDevice(ReadOnlySpan<byte> key) => (Role?)Roles.Find(key) == Role.Device;

    public static bool Renames(string rename, string heading) =>
        rename.StartsWith($"{heading}=", StringComparison.OrdinalIgnoreCase);

    public static bool IsUnit(string cell) =>
        TimeColumn.Scale(cell.Trim(Brackets)) is not null
        || Unit.Of(Encoding.UTF8.GetBytes(cell.Trim(Brackets))).Quantity > Quantity.Other;

    /// <summary>The zone that a heading such as <c>Time (UTC-8)</c> names.</summary>
    public TimeZoneInfo? Zone() =>
        Offset().Match(Heading) is not { Success: true } zone
            ? null
            : TimeZoneInfo.CreateCustomTimeZone(
                zone.Value,
                new TimeSpan(int.Parse($"0{zone.Groups[2]}", null), int.Parse($"0{zone.Groups[3]}", null), 0)
                    * (zone.Groups[1].Value == "+" ? 1 : -1),
                null,
                null
            );

    /// <summary>Takes the unit from a cell of its own, unless the heading has one.</summary>
    public Column WithUnit(string cell) => UnitText.Length > 0 ? this : this with { UnitText = cell.Trim(Brackets) };

    /// <summary>The channel that this column's values go to, and the unit that they come in.</summary>
    public (byte[] Channel, Unit Unit) Target()
    {
        if (Heading.Contains('\uFFFD'))
        {
            throw new QuestionException($"The heading \"{Heading}\" is not UTF-8. Save the file as CSV UTF-8.");
        }

        var unit = Unit.Of(Encoding.UTF8.GetBytes(UnitText));
        var name = Encoding.UTF8.GetBytes(
            unit.Quantity == Quantity.Acceleration && Name.Length == 1 ? $"acc_{Name}" : Name
        );
        if (Meaning.Of(name) is { } meaning && unit.Quantity != meaning.Quantity)
        {
            // Under Saito's own name a value is in Saito's unit, as in an export.
            var channel = Encoding.UTF8.GetString(meaning.Channel);
            var isOwn = channel.Equals(Name.Replace(' ', '_'), StringComparison.OrdinalIgnoreCase);
            var choices = meaning.Quantity switch
            {
                Quantity.Temperature => "C or F",
                Quantity.Length => "cm, mm, m or in",
                Quantity.Acceleration => "g, mg or m/s2",
                _ => null,
            };
            if (unit != Unit.Unstated || (!isOwn && choices is not null))
            {
                throw new QuestionException(
                    $"Which unit is \"{Heading}\" in? Give --column \"{Heading}={channel}[UNIT]\"{(choices is null ? "" : $" with {choices}")}, or another name for it."
                );
            }
        }

        return (Meaning.Resolve(name, ref unit).ToArray(), unit);
    }

    private static bool IsUnitOf(string name, string unit) =>
        (Role?)Roles.Find(name) == Role.Time
            ? TimeColumn.Scale(unit) is not null
            : Meaning.Of(Encoding.UTF8.GetBytes(name))?.Quantity is { } quantity and not Quantity.Other
                && quantity == Unit.Of(Encoding.UTF8.GetBytes(unit)).Quantity;

    [GeneratedRegex(@"(?:utc|gmt)(?:\s*([-+−])\s*(1[0-3]|0?[0-9])(?::?([0-5][0-9]))?)?", RegexOptions.IgnoreCase)]
    private static partial Regex Offset();

    [GeneratedRegex(@"^(.*?)\s*[\[(（]([^\[(（]*)[\])）]$")]
    private static partial Regex Bracketed();
}
