using System.Text.RegularExpressions;
using Saito.Pipeline.Payloads;
using Saito.Storage.School;
using static Saito.Classroom.SchoolException;

namespace Saito.Classroom.Roster;

/// <summary>A row of a roster file: a person, or why it is none.</summary>
public sealed record RosterLine(int Line, string Name, Person? Person, bool IsNew, string[] Classes, Contact[] Contacts, string? Problem);

/// <summary>What importing a file would do. While there is a <see cref="Question"/>, it has no lines.</summary>
public sealed record RosterFile(List<RosterLine> Lines, string[] UnusedColumns, string? Question)
{
    private const int HeaderWithinRows = 30;

    private static readonly Regex Footer = Heading(@"(grand |sub)?totals?\b.*|count\b.*");
    private static readonly Regex Rounded = Heading(@"\d[.,]\d+E\+\d+");
    private static readonly Regex NeedlessDecimals = new(@"(?<=^\d+)[.,]0{1,2}$");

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
        var (header, fields) = rows.Take(HeaderWithinRows).Select(row => Array.ConvertAll(row, FieldOf)).Index()
            .Where(row => row.Item.Contains("name") || row.Item.Contains("first")).OrderByDescending(row => row.Item.Count(field => field is not null)).FirstOrDefault();
        Unless(fields is not null, "No row of headings was found. The file needs a column called Name, or columns called First name and Last name.");
        string[] Cells(string[] row, string field) => [.. row.Where((_, column) => fields[column] == field)];

        var data = rows.Index().Skip(header + 1).Where(row => row.Item.Any(cell => cell.Length > 0) && !row.Item.SequenceEqual(rows[header])).ToList();
        string[] unused = [.. rows[header].Where((heading, column) => heading.Length > 0 && fields[column] is null)];
        var proven = BirthDates.OrderOf([.. data.SelectMany(row => Cells(row.Item, "born"))], today, out var doubtful);
        if (order is null && doubtful is not null)
        {
            return new RosterFile([], unused, $"Does the day or the month come first in a date such as {doubtful}?");
        }

        var reader = new LineReader(school, today, order ?? proven);
        return new RosterFile(data.ConvertAll(row => reader.Read(row.Index + 1, field => Cells(row.Item, field))), unused, null);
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

                changes.Add(school.IsIn(one.Id, line.Person!.Id) ? [] : [new Member { ClassId = one.Id, MemberId = line.Person.Id }]);
            }
        }
    }

    private static Regex Heading(string pattern) => new($"^({pattern})$", RegexOptions.IgnoreCase | RegexOptions.CultureInvariant);

    private static string? FieldOf(string heading) => string.Concat(heading.Where(char.IsLetterOrDigit)) is var plain ? Array.Find(Headings, known => known.Heading.IsMatch(plain)).Field : null;

    private sealed class LineReader(SchoolState school, DateOnly today, DateOrder? order)
    {
        private readonly ILookup<string, Person> _known = school.People.Values.ToLookup(person => person.Name, StringComparer.InvariantCultureIgnoreCase);
        private readonly Dictionary<double, long> _badges = school.People.Values.Where(person => person.Badge.Length > 0).DistinctBy(person => Badge.Number(person.Badge))
            .ToDictionary(person => Badge.Number(person.Badge), person => person.Id);

        private readonly Dictionary<(string, int?), int> _seen = [];

        public RosterLine Read(int line, Func<string, string[]> cells)
        {
            string Cell(string field) => cells(field).FirstOrDefault(cell => cell.Length > 0, "");
            var name = Cell("name") is { Length: > 0 } whole ? whole : $"{Cell("first")} {Cell("last")}".Trim();
            try
            {
                name = Required(name, "the name");
                Unless(name.Any(char.IsLetter) && !Footer.IsMatch(name), "This row is not a person.");
                var born = Cell("born") is { Length: > 0 } text
                    ? (BirthDates.Read(text, order ?? DateOrder.DayFirst, today) ?? (order is null ? BirthDates.Read(text, DateOrder.MonthFirst, today) : null)
                        ?? throw new SchoolException($"\"{text}\" is not a date of birth. Write it like 2015-03-31.")).DayNumber
                    : (int?)null;
                var matches = _known[name].Where(person => born is null || person.BornDay is null || person.BornDay == born).ToList();
                Unless(matches.Count < 2, "Several people have this name. Give the date of birth.");
                var old = matches.SingleOrDefault();
                var person = RosterEdits.Checked(
                    (old ?? new Person { Name = name }) with
                    {
                        BornDay = born ?? old?.BornDay,
                        IsAide = IsAide(Cell("role")) ?? old?.IsAide ?? false,
                        Badge = Cell("badge") is { Length: > 0 } badge ? NeedlessDecimals.Replace(badge, "") : old?.Badge ?? "",
                        Notes = Cell("notes") is { Length: > 0 } notes ? notes : old?.Notes ?? "",
                    },
                    today);
                Unless(!Rounded.IsMatch(person.Badge), $"A spreadsheet has rounded the badge id to {person.Badge}. Format its column as text, and type it again.");
                var contacts = Contacts(cells, old);
                string[] classes = [.. Cell("class").Split(';', StringSplitOptions.RemoveEmptyEntries | StringSplitOptions.TrimEntries).Select(one => Line(one, "the class's name")).Distinct(StringComparer.OrdinalIgnoreCase)];
                var identity = (name.ToUpperInvariant(), person.BornDay);
                Unless(_seen.TryAdd(identity, line), $"This person is also in row {_seen[identity]}.");
                Unless(person.Badge.Length == 0 || _badges.TryAdd(Badge.Number(person.Badge), person.Id) || _badges[Badge.Number(person.Badge)] == person.Id, $"The badge id {person.Badge} is already someone else's.");
                return new RosterLine(line, name, person, old is null, classes, contacts, null);
            }
            catch (SchoolException error)
            {
                return new RosterLine(line, name, null, false, [], [], error.Message);
            }
        }

        private static bool? IsAide(string role) => role.ToUpperInvariant() switch
        {
            "" => null,
            "STUDENT" or "PUPIL" or "CHILD" => false,
            "AIDE" or "AID" or "ASSISTANT" or "PARAPROFESSIONAL" => true,
            _ => throw new SchoolException($"The role \"{role}\" is neither student nor aide."),
        };

        /// <summary>The nth name goes with the nth address and number. Someone who was taken off the arrival mail stays off it.</summary>
        private Contact[] Contacts(Func<string, string[]> cells, Person? old)
        {
            var (names, emails, phones) = (cells("contact"), cells("email"), cells("phone"));
            var before = school.Contacts[old?.Id ?? 0].ToList();
            var contacts = Enumerable.Range(0, Math.Max(names.Length, Math.Max(emails.Length, phones.Length)))
                .SelectMany(index => (emails.ElementAtOrDefault(index) ?? "").Split([';', ','], StringSplitOptions.TrimEntries).Select(email => new Contact
                {
                    Name = names.ElementAtOrDefault(index) ?? "",
                    Email = email,
                    Phone = phones.ElementAtOrDefault(index) ?? "",
                    Notify = before.Find(contact => contact.Email.Equals(email, StringComparison.OrdinalIgnoreCase))?.Notify ?? true,
                }))
                .Select(RosterEdits.Checked).Where(contact => (contact.Name + contact.Email + contact.Phone).Length > 0).ToArray();
            return contacts.Length > 0 ? contacts : [.. before];
        }
    }
}
