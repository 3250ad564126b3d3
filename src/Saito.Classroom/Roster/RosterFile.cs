using System.Text.RegularExpressions;
using Saito.Pipeline.Importing;
using Saito.Storage.School;
using static Saito.Classroom.SchoolException;

namespace Saito.Classroom.Roster;

/// <summary>A row of a roster file: a person, or why it is none.</summary>
public sealed record RosterLine(
    int Line,
    string Name,
    Person? Person,
    bool IsNew,
    string[] Classes,
    Contact[] Contacts,
    string? Problem
);

/// <summary>What importing a file would do. While there is a <see cref="Question"/>, it has no lines.</summary>
public sealed record RosterFile(List<RosterLine> Lines, string[] UnusedColumns, string? Question)
{
    private const int HeaderWithinRows = 30;

    private static readonly (string Field, Regex Heading)[] Headings =
    [
        ("name", Heading("(student|pupil|child)?s?(full)?name|student|pupil|child")),
        ("first", Heading("(student)?(first|given|fore)name|first")),
        ("last", Heading("(student)?(last|family|sur)name|last")),
        ("born", Heading("dateofbirth|dob|born|birthdate|birthday")),
        ("class", Heading("class(es|name)?|group")),
        ("role", Heading("role|type")),
        ("badge", Heading("(badge|card|reader)(id|number|no)?")),
        ("notes", Heading("(medical)?notes?|comments?")),
        ("email", Heading(@"(contact|parent|guardian|parentguardian|school)?\d?email(address)?\d?")),
        ("phone", Heading(@"(contact|parent|guardian|parentguardian|school)?\d?(phone|telephone|mobile)(number)?\d?")),
        ("contact", Heading(@"(contact|parent|guardian|parentguardian)\d?(name)?\d?")),
    ];

    public static RosterFile Read(List<string[]> rows, DateOrder? order, SchoolState school, DateOnly today)
    {
        // A title such as "Students" is a heading too, so the row with the most headings wins.
        var (header, fields) = rows.Take(HeaderWithinRows)
            .Select(row => Array.ConvertAll(row, FieldOf))
            .Index()
            .Where(row => row.Item.Contains("name") || row.Item.Contains("first"))
            .OrderByDescending(row => row.Item.Count(field => field is not null))
            .FirstOrDefault();
        Unless(
            fields is not null,
            "No row of headings was found. The file needs a column called Name, or columns called First name and Last name."
        );
        string[] Cells(string[] row, string field) => [.. row.Where((_, column) => fields[column] == field)];

        var data = rows.Index()
            .Skip(header + 1)
            .Where(row => row.Item.Any(cell => cell.Length > 0) && !row.Item.SequenceEqual(rows[header]))
            .ToList();
        string[] unused = [.. rows[header].Where((heading, column) => heading.Length > 0 && fields[column] is null)];
        var proven = BirthDates.OrderOf([.. data.SelectMany(row => Cells(row.Item, "born"))], today, out var doubtful);
        if (order is null && doubtful is not null)
        {
            return new RosterFile([], unused, $"Does the day or the month come first in a date such as {doubtful}?");
        }

        var reader = new RosterLineReader(school, today, order ?? proven);
        return new RosterFile(
            data.ConvertAll(row => reader.Read(row.Index + 1, field => Cells(row.Item, field))),
            unused,
            null
        );
    }

    /// <summary>Saves the good lines. People who are already there are updated, and stay in their other classes.</summary>
    public void Save(SchoolState school, Changes changes)
    {
        var classes = school.Classes.Values.ToDictionary(one => one.Name, StringComparer.OrdinalIgnoreCase);
        foreach (var line in Lines.Where(line => line.Person is not null))
        {
            changes.SaveChecked(school, line.Person!, line.Contacts);
            foreach (var name in line.Classes)
            {
                if (!classes.TryGetValue(name, out var one))
                {
                    changes.Add(classes[name] = one = new SchoolClass { Name = name });
                }

                changes.Add(
                    school.IsIn(one.Id, line.Person!.Id)
                        ? []
                        : [new Member { ClassId = one.Id, MemberId = line.Person.Id }]
                );
            }
        }
    }

    private static Regex Heading(string pattern) =>
        new($"^({pattern})$", RegexOptions.IgnoreCase | RegexOptions.CultureInvariant);

    private static string? FieldOf(string heading) =>
        Array.Find(Headings, known => known.Heading.IsMatch(string.Concat(heading.Where(char.IsLetterOrDigit)))).Field;
}
