using System.Text.RegularExpressions;
using Saito.Pipeline.Importing;
using Saito.Pipeline.Payloads;
using Saito.Storage.School;
using static Saito.Classroom.SchoolException;

namespace Saito.Classroom.Roster;

/// <summary>Turns the rows of one file into people, matching them with those on the roster and with each other.</summary>
internal sealed partial class RosterLineReader(SchoolState school, DateOnly today, DateOrder? order)
{
    private readonly ILookup<string, Person> _known = school.People.Values.ToLookup(
        person => person.Name,
        StringComparer.InvariantCultureIgnoreCase
    );
    private readonly Dictionary<double, long> _badges = school
        .People.Values.Where(person => person.Badge.Length > 0)
        .DistinctBy(person => Badge.Number(person.Badge))
        .ToDictionary(person => Badge.Number(person.Badge), person => person.Id);

    private readonly Dictionary<(string, int?), int> _seen = [];
    private readonly Dictionary<long, int> _rowOf = [];

    public RosterLine Read(int line, Func<string, string[]> cells)
    {
        string Cell(string field) => cells(field).FirstOrDefault(cell => cell.Length > 0, "");
        // Beside a surname alone, "Name" is the first name.
        var (whole, first, last) = (Cell("name"), Cell("first"), Cell("last"));
        var name =
            whole.Length == 0 ? $"{first} {last}".Trim()
            : first.Length > 0
            || $" {whole.Replace(',', ' ')} ".Contains($" {last} ", StringComparison.OrdinalIgnoreCase)
                ? whole
            : $"{whole} {last}".Trim();
        try
        {
            name = Required(name, "the name");
            Unless(name.Any(char.IsLetter) && !Footer().IsMatch(name), "This row is not a person.");
            var born = Cell("born") is { Length: > 0 } text
                ? (
                    BirthDates.Read(text, order ?? DateOrder.Dmy, today)
                    ?? (order is null ? BirthDates.Read(text, DateOrder.Mdy, today) : null)
                    ?? throw new SchoolException($"\"{text}\" is not a date of birth. Write it like 2015-03-31.")
                ).DayNumber
                : (int?)null;
            var matches = _known[name]
                .Where(person => born is null || person.BornDay is null || person.BornDay == born)
                .ToList();
            Unless(matches.Count < 2, "Several people have this name. Give the date of birth.");
            var old = matches.SingleOrDefault();
            var person = RosterEdits.Checked(
                (old ?? new Person { Name = name }) with
                {
                    BornDay = born ?? old?.BornDay,
                    IsAide = IsAide(Cell("role")) ?? old?.IsAide ?? false,
                    Badge = Cell("badge") is { Length: > 0 } badge ? Badge.WithoutDecimals(badge) : old?.Badge ?? "",
                    Notes = string.Join('\n', cells("notes").Where(cell => cell.Length > 0)) is { Length: > 0 } notes
                        ? notes
                        : old?.Notes ?? "",
                },
                today
            );
            Unless(
                !Rounded().IsMatch(person.Badge),
                $"A spreadsheet has rounded the badge id to {person.Badge}. Format its column as text, and type it again."
            );
            var contacts = Contacts(cells, old);
            string[] classes =
            [
                .. Cell("class")
                    .Split(';', StringSplitOptions.RemoveEmptyEntries | StringSplitOptions.TrimEntries)
                    .Select(one => Line(one, "the class's name"))
                    .Distinct(StringComparer.OrdinalIgnoreCase),
            ];
            var identity = (name.ToUpperInvariant(), person.BornDay);
            Unless(_seen.TryAdd(identity, line), $"This person is also in row {_seen[identity]}.");
            Unless(
                _rowOf.TryAdd(person.Id, line),
                $"Either this row or row {_rowOf[person.Id]} is the {name} on the roster. Enter their date of birth there first."
            );
            Unless(
                person.Badge.Length == 0
                    || _badges.TryAdd(Badge.Number(person.Badge), person.Id)
                    || _badges[Badge.Number(person.Badge)] == person.Id,
                $"The badge id {person.Badge} is already someone else's."
            );
            return new RosterLine(line, name, person, old is null, classes, contacts, null);
        }
        catch (SchoolException error)
        {
            return new RosterLine(line, name, null, false, [], [], error.Message);
        }
    }

    private static bool? IsAide(string role) =>
        role.ToUpperInvariant() switch
        {
            "" => null,
            "STUDENT" or "PUPIL" or "CHILD" => false,
            "AIDE" or "AID" or "ASSISTANT" or "PARAPROFESSIONAL" => true,
            _ => throw new SchoolException($"The role \"{role}\" is neither student nor aide."),
        };

    /// <summary>The nth name goes with the nth address and number. A contact goes only when another address takes its place.</summary>
    private Contact[] Contacts(Func<string, string[]> cells, Person? old)
    {
        var (names, emails, phones) = (cells("contact"), cells("email"), cells("phone"));
        var given = Enumerable
            .Range(0, Math.Max(names.Length, Math.Max(emails.Length, phones.Length)))
            .SelectMany(index =>
                (emails.ElementAtOrDefault(index) ?? "")
                    .Split([';', ','], StringSplitOptions.TrimEntries)
                    .Select(email =>
                        RosterEdits.Checked(
                            new Contact
                            {
                                Name = names.ElementAtOrDefault(index) ?? "",
                                Email = email,
                                Phone = phones.ElementAtOrDefault(index) ?? "",
                                Notify = true,
                            }
                        )
                    )
            )
            .ToList();
        var before = school.Contacts[old?.Id ?? 0].ToList();
        var (left, contacts) = (before.ToList(), new List<Contact>());
        foreach (
            var (place, contact) in given
                .Index()
                .Where(one => (one.Item.Name + one.Item.Email + one.Item.Phone).Length > 0)
        )
        {
            var known = left.Find(other => Same(other.Email, contact.Email))
                ?? left.Find(other => Same(other.Name, contact.Name))
                ?? left.Find(other =>
                    (contact.Name + contact.Email).Length == 0 && other == before.ElementAtOrDefault(place)
                );
            left.Remove(known!);

            // Someone who was taken off the arrival mail stays off it.
            contacts.Add(
                known is null
                    ? contact
                    : RosterEdits.Checked(
                        new Contact
                        {
                            Name = Or(contact.Name, known.Name),
                            Email = Or(contact.Email, known.Email),
                            Phone = Or(contact.Phone, known.Phone),
                            Notify = known.Notify || known.Email.Length == 0,
                        }
                    )
            );
        }

        return
        [
            .. contacts,
            .. left.Where(kept => given.ElementAtOrDefault(before.IndexOf(kept)) is not { Email.Length: > 0 }),
        ];

        static bool Same(string one, string other) =>
            one.Length > 0 && one.Equals(other, StringComparison.OrdinalIgnoreCase);

        static string Or(string cell, string old) => cell.Length > 0 ? cell : old;
    }

    [GeneratedRegex(@"^((grand |sub)?totals?|count)\b", RegexOptions.IgnoreCase)]
    private static partial Regex Footer();

    [GeneratedRegex(@"^\d[.,]\d+E\+\d+$", RegexOptions.IgnoreCase)]
    private static partial Regex Rounded();
}
