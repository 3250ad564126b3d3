using Saito.Pipeline.Importing;
using Saito.Storage.School;

namespace Saito.Classroom.Roster;

/// <summary>What importing a file would do. While there is a <see cref="Question"/>, it has no lines.</summary>
public sealed record RosterFile(List<RosterLine> Lines, string[] UnusedColumns, string? Question)
{
    public static RosterFile Read(List<string[]> rows, DateOrder? order, SchoolState school, DateOnly today)
    {
        var (headingsIndex, fields) = RosterHeadings.Find(rows);
        var headings = rows[headingsIndex];
        string[] unused =
        [
            .. headings.Where((heading, column) => heading.Length > 0 && fields[column] == RosterField.Unused),
        ];

        // A list that was laid out for printing repeats its headings on each page.
        var data = rows.Select((cells, index) => new RosterRow(index + 1, cells, fields))
            .Skip(headingsIndex + 1)
            .Where(row => row.Cells.Any(cell => cell.Length > 0) && !row.Cells.SequenceEqual(headings))
            .ToList();
        var birthDates = data.SelectMany(row => row.All(RosterField.Born));
        var provenOrder = BirthDates.OrderOf(birthDates, today, out var doubtful);
        if (order is null && doubtful is not null)
        {
            return new RosterFile([], unused, $"Does the day or the month come first in a date such as {doubtful}?");
        }

        var reader = new RosterLineReader(school, today, order ?? provenOrder);
        return new RosterFile(data.ConvertAll(reader.Read), unused, Question: null);
    }

    /// <summary>Saves the good lines. People on the roster are updated, and stay in their other classes.</summary>
    public void Save(SchoolState school, RosterChange change)
    {
        var classes = school.Classes.Values.ToDictionary(
            schoolClass => schoolClass.Name,
            StringComparer.OrdinalIgnoreCase
        );
        foreach (var line in Lines)
        {
            if (line.Person is not { } person)
            {
                continue;
            }

            change.SaveChecked(school, person, line.Contacts);
            foreach (var name in line.Classes)
            {
                if (classes.TryAdd(name, new SchoolClass { Name = name }))
                {
                    change.Save(classes[name]);
                }

                change.Enrol(school, classes[name].Id, person.Id);
            }
        }
    }
}
