using System.Text.RegularExpressions;

namespace Saito.Classroom.Roster;

/// <summary>Recognises the headings that offices give their columns.</summary>
internal static class RosterHeadings
{
    private const int WithinRows = 30;
    private const string Parent = "contact|parent|guardian|parentguardian";

    // Matched against a heading's letters and digits alone.
    private static readonly (RosterField Field, Regex Pattern)[] Known =
    [
        (RosterField.Name, Whole("(student|pupil|child)?s?(full)?name|student|pupil|child")),
        (RosterField.FirstName, Whole("(student)?(first|given|fore)name|first")),
        (RosterField.LastName, Whole("(student)?(last|family|sur)name|last")),
        (RosterField.Born, Whole("dateofbirth|dob|born|birthdate|birthday")),
        (RosterField.Class, Whole("class(es|name)?|group")),
        (RosterField.Role, Whole("role|type")),
        (RosterField.Badge, Whole("(badge|card|reader)(id|number|no)?")),
        (RosterField.Notes, Whole("(medical)?notes?|comments?")),
        (RosterField.ContactEmail, Whole($@"({Parent}|school)?\d?email(address)?\d?")),
        (RosterField.ContactPhone, Whole($@"({Parent}|school)?\d?(phone|telephone|mobile)(number)?\d?")),
        (RosterField.ContactName, Whole($@"({Parent})\d?(name)?\d?")),
    ];

    /// <summary>Returns the index of the row of headings, and what each column holds.</summary>
    public static (int Index, RosterField[] Fields) Find(List<string[]> rows)
    {
        var candidates = rows.Take(WithinRows)
            .Select((row, index) => (Index: index, Fields: Array.ConvertAll(row, FieldOf)))
            .Where(row => row.Fields.Contains(RosterField.Name) || row.Fields.Contains(RosterField.FirstName))
            .ToList();
        SchoolException.Unless(
            candidates.Count > 0,
            "No row of headings was found. "
                + "The file needs a column called Name, or columns called First name and Last name."
        );

        // A title such as "Students" is a heading too, so the row with the most headings wins.
        return candidates.MaxBy(row => row.Fields.Count(field => field != RosterField.Unused));
    }

    private static Regex Whole(string pattern) =>
        new($"^({pattern})$", RegexOptions.IgnoreCase | RegexOptions.CultureInvariant);

    private static RosterField FieldOf(string heading)
    {
        var plain = string.Concat(heading.Where(char.IsLetterOrDigit));
        return Known
            .Where(known => known.Pattern.IsMatch(plain))
            .Select(known => known.Field)
            .FirstOrDefault(RosterField.Unused);
    }
}
