using System.Globalization;
using System.Text;
using System.Text.RegularExpressions;
using Saito.Pipeline.Payloads;
using Saito.Pipeline.Vocabulary;

namespace Saito.Pipeline.Importing;

/// <summary>What a heading says, such as <c>COPx[cm]</c>, <c>Skin temp (°F)</c> or <c>systolic_mmhg</c>.</summary>
internal sealed partial record Column(string Heading, string Name, string UnitText, Role Role)
{
    private static readonly NameTable<object> Roles = new()
    {
        {
            "time ts timestamp datetime timeutc timestamputc phonetimestamp elapsed elapsedtime "
                + "second seconds minute minutes unixtime epoch",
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
    private static readonly string[] MotiveRenames = ["MocapTime=time[s]", "Cy=cop_x[m]", "Cx=cop_y[m]"];

    public static Column[] Of(string[] headings, IEnumerable<string> renames)
    {
        var isMotive = headings.Contains("MocapTime", StringComparer.OrdinalIgnoreCase);
        var allRenames = isMotive ? renames.Concat(MotiveRenames) : renames;
        return Array.ConvertAll(headings, heading => Of(heading, allRenames));
    }

    /// <param name="heading">The heading as the file has it.</param>
    /// <param name="renames">The user's --column options, each OLD=NEW.</param>
    public static Column Of(string heading, IEnumerable<string> renames)
    {
        var rename = renames.FirstOrDefault(rename => Renames(rename, heading));
        var text = rename is null ? heading : rename[(heading.Length + 1)..].Trim();
        var (name, unit) = SplitOffUnit(text);
        var role = name.Length == 0 ? Role.Unused : RoleOf(name);
        return new Column(heading, name, unit, role);
    }

    public static bool NamesDevice(ReadOnlySpan<byte> key) => (Role?)Roles.Find(key) == Role.Device;

    public static bool Renames(string rename, string heading) =>
        rename.StartsWith($"{heading}=", StringComparison.OrdinalIgnoreCase);

    public static bool IsUnit(string cell)
    {
        var text = cell.Trim(Brackets);
        var isUnitOfTime = TimeColumn.MicrosecondsIn(text) is not null;
        return isUnitOfTime || Unit.Of(Encoding.UTF8.GetBytes(text)).Quantity > Quantity.Other;
    }

    /// <summary>The zone that a heading such as <c>Time (UTC-8)</c> names.</summary>
    public TimeZoneInfo? Zone()
    {
        var zone = UtcOffset().Match(Heading);
        if (!zone.Success)
        {
            return null;
        }

        var size = new TimeSpan(NumberOrZero(zone.Groups["hours"]), NumberOrZero(zone.Groups["minutes"]), seconds: 0);
        var offset = zone.Groups["sign"].Value == "+" ? size : -size;
        return TimeZoneInfo.CreateCustomTimeZone(zone.Value, offset, displayName: null, standardDisplayName: null);

        static int NumberOrZero(Group group) =>
            group.Success ? int.Parse(group.Value, CultureInfo.InvariantCulture) : 0;
    }

    /// <summary>Takes the unit from a cell of its own, unless the heading has one.</summary>
    public Column WithUnit(string cell) => UnitText.Length > 0 ? this : this with { UnitText = cell.Trim(Brackets) };

    /// <summary>The channel that this column's values go to, and the unit that they come in.</summary>
    public (byte[] Channel, Unit Unit) Target()
    {
        // The decoder puts this character in place of bytes that are not UTF-8.
        if (Heading.Contains('\uFFFD'))
        {
            throw new QuestionException($"The heading \"{Heading}\" is not UTF-8. Save the file as CSV UTF-8.");
        }

        var unit = Unit.Of(Encoding.UTF8.GetBytes(UnitText));
        var isBareAxis = unit.Quantity == Quantity.Acceleration && Name.Length == 1;
        var name = Encoding.UTF8.GetBytes(isBareAxis ? $"acc_{Name}" : Name);
        if (Meaning.Of(name) is { } meaning && unit.Quantity != meaning.Quantity)
        {
            EnsureUnitCanBeAssumed(meaning, unit);
        }

        var channel = Meaning.Resolve(name, ref unit).ToArray();
        return (channel, unit);
    }

    /// <summary>For a known channel whose unit is missing or does not fit. Asks the user rather than guess.</summary>
    private void EnsureUnitCanBeAssumed(Meaning meaning, Unit unit)
    {
        var choices = meaning.Quantity switch
        {
            Quantity.Temperature => "C or F",
            Quantity.Length => "cm, mm, m or in",
            Quantity.Acceleration => "g, mg or m/s2",
            _ => null,
        };

        // Under Saito's own name a value is in Saito's unit, as in an export.
        var channel = Encoding.UTF8.GetString(meaning.Channel);
        var hasSaitosName = channel.Equals(Name.Replace(' ', '_'), StringComparison.OrdinalIgnoreCase);
        if (unit == Unit.Unstated && (hasSaitosName || choices is null))
        {
            return;
        }

        var withChoices = choices is null ? "" : $" with {choices}";
        throw new QuestionException(
            $"Which unit is \"{Heading}\" in? Give --column \"{Heading}={channel}[UNIT]\"{withChoices}, "
                + "or another name for it."
        );
    }

    private static Role RoleOf(string name) => (Role?)Roles.Find(name) ?? Role.Channel;

    /// <summary>The unit is in brackets, or else it is the last word, if that is a unit for this name.</summary>
    private static (string Name, string Unit) SplitOffUnit(string text)
    {
        var bracketed = Bracketed().Match(text);
        var name = bracketed.Success ? bracketed.Groups["name"].Value : text;
        var unit = bracketed.Groups["unit"].Value.Trim();
        if (unit.Length > 0)
        {
            return (name, unit);
        }

        var lastBreak = text.AsSpan().LastIndexOfAny('_', ' ');
        if (lastBreak > 0 && IsUnitOf(text[..lastBreak], text[(lastBreak + 1)..]))
        {
            return (text[..lastBreak], text[(lastBreak + 1)..]);
        }

        return (name, "");
    }

    private static bool IsUnitOf(string name, string unit)
    {
        if (RoleOf(name) == Role.Time)
        {
            return TimeColumn.MicrosecondsIn(unit) is not null;
        }

        var quantity = Meaning.Of(Encoding.UTF8.GetBytes(name))?.Quantity;
        return quantity != Quantity.Other && quantity == Unit.Of(Encoding.UTF8.GetBytes(unit)).Quantity;
    }

    [GeneratedRegex(
        @"(?:utc|gmt)(?:\s*(?<sign>[-+−])\s*(?<hours>1[0-3]|0?[0-9])(?::?(?<minutes>[0-5][0-9]))?)?",
        RegexOptions.IgnoreCase
    )]
    private static partial Regex UtcOffset();

    [GeneratedRegex(@"^(?<name>.*?)\s*[\[(（](?<unit>[^\[(（]*)[\])）]$")]
    private static partial Regex Bracketed();
}
