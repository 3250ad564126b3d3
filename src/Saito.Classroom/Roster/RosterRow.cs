namespace Saito.Classroom.Roster;

/// <summary>The cells of one row of a roster file.</summary>
/// <param name="Line">Its number in the file, from 1.</param>
/// <param name="Cells">Its text, by column.</param>
/// <param name="Fields">What each column holds.</param>
internal sealed record RosterRow(int Line, string[] Cells, RosterField[] Fields)
{
    /// <summary>Several columns may hold one field, as with two parents' addresses.</summary>
    public string[] All(RosterField field) => [.. Cells.Where((_, column) => Fields[column] == field)];

    /// <summary>The first of a field's cells that is filled in, or an empty text.</summary>
    public string First(RosterField field) => All(field).FirstOrDefault(cell => cell.Length > 0, "");
}
