using System.Globalization;
using System.Text;
using System.Text.RegularExpressions;
using Saito.Pipeline.Payloads;

namespace Saito.Pipeline.Importing;

/// <summary>Reads one file's numbers as spreadsheets write them. Only one such as 1,234 can mean two things, and the file's other numbers say which.</summary>
internal sealed partial class CellNumbers
{
    private readonly char? _mark;

    public CellNumbers(DecimalMark? given, string delimiter, IEnumerable<string> sample)
    {
        var marks = sample
            .Select(cell => Bare(cell))
            .Where(cell => Number().IsMatch(cell) && !Ambiguous().IsMatch(cell))
            .Select(MarkOf)
            .OfType<char>()
            .Distinct()
            .ToList();
        _mark =
            given is not null ? (given == DecimalMark.Comma ? ',' : '.')
            : marks.Count == 1 ? marks[0]
            : null;

        // Where commas or tabs part the cells, a point is a decimal point unless the file shows otherwise.
        PointIsDecimal = _mark == '.' || (_mark is null && marks.Count == 0 && delimiter != ";");
    }

    private bool PointIsDecimal { get; }

    public static bool IsMissing(string cell) =>
        cell.ToUpperInvariant() is "NA" or "N/A" or "#N/A" || Numbers.IsMissing(Encoding.UTF8.GetBytes(cell));

    public bool TryRead(string cell, out double value) =>
        (
            PointIsDecimal
            && double.TryParse(cell, NumberStyles.Float, CultureInfo.InvariantCulture, out value)
            && double.IsFinite(value)
        ) || Numbers.TryRead(Encoding.UTF8.GetBytes(Plain(cell)), out value);

    /// <summary>A number with a decimal point and no groups. Other text comes back as it is.</summary>
    public string Plain(string cell)
    {
        if (PointIsDecimal && !cell.AsSpan().ContainsAnyExceptInRange('-', '9'))
        {
            return cell;
        }

        var bare = Bare(cell);
        if (!Number().IsMatch(bare))
        {
            return cell;
        }

        var mark = !Ambiguous().IsMatch(bare)
            ? MarkOf(bare)
            : _mark
                ?? (
                    PointIsDecimal && bare.Contains('.')
                        ? '.'
                        : throw new QuestionException(
                            $"Is the mark in \"{cell}\" a decimal one, or does it group thousands? Give --decimal point or --decimal comma."
                        )
                );
        return mark == ',' ? bare.Replace(".", "").Replace(',', '.')
            : mark == '.' ? bare.Replace(",", "")
            : bare.Replace(",", "").Replace(".", "");
    }

    private static string Bare(string cell) => GroupSpace().Replace(cell, "").Replace('\u2212', '-');

    /// <summary>The last mark, unless it comes several times and so groups thousands.</summary>
    private static char? MarkOf(string number) =>
        number.AsSpan().LastIndexOfAny('.', ',') is >= 0 and var at && number.IndexOf(number[at]) == at
            ? number[at]
            : null;

    [GeneratedRegex(
        @"^[+-]?([0-9]*[.,]?[0-9]+|[0-9]{1,3}(,[0-9]{3})+(\.[0-9]+)?|[0-9]{1,3}(\.[0-9]{3})+(,[0-9]+)?)([eE][+-]?[0-9]+)?$"
    )]
    private static partial Regex Number();

    [GeneratedRegex(@"^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}$")]
    private static partial Regex Ambiguous();

    [GeneratedRegex(@"(?<=[0-9])[ \u00A0\u202F'\u2019](?=[0-9]{3}(?![0-9]))")]
    private static partial Regex GroupSpace();
}
