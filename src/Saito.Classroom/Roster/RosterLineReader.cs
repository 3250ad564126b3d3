using System.Text.RegularExpressions;
using Saito.Pipeline.Importing;
using Saito.Pipeline.Payloads;
using Saito.Storage.School;
using static Saito.Classroom.SchoolException;

namespace Saito.Classroom.Roster;

/// <summary>Turns the rows of one file into people, matching them with the roster and with each other.</summary>
internal sealed partial class RosterLineReader(SchoolState school, DateOnly today, DateOrder? order)
{
    private readonly ILookup<string, Person> _peopleByName = school.People.Values.ToLookup(
        person => person.Name,
        StringComparer.InvariantCultureIgnoreCase
    );
    private readonly Dictionary<double, long> _ownerOfBadge = school
        .People.Values.Where(person => person.Badge.Length > 0)
        .DistinctBy(person => Badge.Number(person.Badge))
        .ToDictionary(person => Badge.Number(person.Badge), person => person.Id);

    private readonly Dictionary<(string Name, int? BornDay), int> _lineOfIdentity = [];
    private readonly Dictionary<long, int> _lineOfPerson = [];

    public RosterLine Read(RosterRow row)
    {
        var name = NameOf(row);
        try
        {
            name = Required(name, "the name");
            Unless(name.Any(char.IsLetter) && !Footer().IsMatch(name), "This row is not a person.");
            var bornDay = BornDayOf(row);
            var old = FindOnRoster(name, bornDay);
            var person = Updated(old ?? new Person { Name = name }, bornDay, row);
            var contacts = RosterContacts.Merge(row, [.. school.Contacts[person.Id]]);
            var classes = ClassesOf(row);
            RefuseRepeats(name, person, row.Line);
            return new RosterLine(row.Line, name, person, IsNew: old is null, classes, contacts, Problem: null);
        }
        catch (SchoolException error)
        {
            return new RosterLine(row.Line, name, Person: null, IsNew: false, [], [], error.Message);
        }
    }

    private static string NameOf(RosterRow row)
    {
        var name = row.First(RosterField.Name);
        var first = row.First(RosterField.FirstName);
        var last = row.First(RosterField.LastName);
        if (name.Length == 0)
        {
            return $"{first} {last}".Trim();
        }

        var hasSurname = $" {name.Replace(',', ' ')} ".Contains($" {last} ", StringComparison.OrdinalIgnoreCase);
        if (first.Length > 0 || hasSurname)
        {
            return name;
        }

        // Beside a surname alone, "Name" is the first name.
        return $"{name} {last}".Trim();
    }

    private static string[] ClassesOf(RosterRow row) =>
        [
            .. row.First(RosterField.Class)
                .Split(';', StringSplitOptions.RemoveEmptyEntries | StringSplitOptions.TrimEntries)
                .Select(name => Line(name, "the class's name"))
                .Distinct(StringComparer.OrdinalIgnoreCase),
        ];

    private static bool? IsAide(string role) =>
        role.ToUpperInvariant() switch
        {
            "" => null,
            "STUDENT" or "PUPIL" or "CHILD" => false,
            "AIDE" or "AID" or "ASSISTANT" or "PARAPROFESSIONAL" => true,
            _ => throw new SchoolException($"The role \"{role}\" is neither student nor aide."),
        };

    private int? BornDayOf(RosterRow row)
    {
        var text = row.First(RosterField.Born);
        if (text.Length == 0)
        {
            return null;
        }

        var date = BirthDates.Read(text, order ?? DateOrder.Dmy, today);
        if (date is null && order is null)
        {
            date = BirthDates.Read(text, DateOrder.Mdy, today);
        }

        Unless(date is not null, $"\"{text}\" is not a date of birth. Write it like 2015-03-31.");
        return date.Value.DayNumber;
    }

    private Person? FindOnRoster(string name, int? bornDay)
    {
        var matches = _peopleByName[name]
            .Where(person => bornDay is null || person.BornDay is null || person.BornDay == bornDay)
            .ToList();
        Unless(matches.Count < 2, "Several people have this name. Give the date of birth.");
        return matches.SingleOrDefault();
    }

    /// <summary>An empty cell changes nothing.</summary>
    private Person Updated(Person old, int? bornDay, RosterRow row)
    {
        var badge = row.First(RosterField.Badge);
        var notes = string.Join('\n', row.All(RosterField.Notes).Where(cell => cell.Length > 0));
        var updated = old with
        {
            BornDay = bornDay ?? old.BornDay,
            IsAide = IsAide(row.First(RosterField.Role)) ?? old.IsAide,
            Badge = badge.Length > 0 ? Badge.WithoutDecimals(badge) : old.Badge,
            Notes = notes.Length > 0 ? notes : old.Notes,
        };
        var person = RosterEdits.Checked(updated, today);
        Unless(
            !RoundedNumber().IsMatch(person.Badge),
            $"A spreadsheet has rounded the badge id to {person.Badge}. Format its column as text, and type it again."
        );
        return person;
    }

    /// <summary>Notes the row's person and badge, and refuses them if they are taken.</summary>
    private void RefuseRepeats(string name, Person person, int line)
    {
        var identity = (name.ToUpperInvariant(), person.BornDay);
        if (!_lineOfIdentity.TryAdd(identity, line))
        {
            throw new SchoolException($"This person is also in row {_lineOfIdentity[identity]}.");
        }

        if (!_lineOfPerson.TryAdd(person.Id, line))
        {
            throw new SchoolException(
                $"Either this row or row {_lineOfPerson[person.Id]} is the {name} on the roster. "
                    + "Enter their date of birth there first."
            );
        }

        if (person.Badge.Length > 0)
        {
            var badge = Badge.Number(person.Badge);
            _ownerOfBadge.TryAdd(badge, person.Id);
            Unless(_ownerOfBadge[badge] == person.Id, $"The badge id {person.Badge} is already someone else's.");
        }
    }

    [GeneratedRegex(@"^((grand |sub)?totals?|count)\b", RegexOptions.IgnoreCase)]
    private static partial Regex Footer();

    [GeneratedRegex(@"^\d[.,]\d+E\+\d+$", RegexOptions.IgnoreCase)]
    private static partial Regex RoundedNumber();
}
