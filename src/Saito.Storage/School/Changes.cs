namespace Saito.Storage.School;

/// <summary>Rows to write in one transaction.</summary>
public sealed class Changes
{
    internal List<(SchoolRow Row, Func<RowSql, string> Statement)> Steps { get; } = [];

    public bool IsEmpty => Steps.Count == 0;

    /// <summary>Adds rows, or replaces those with the same ids.</summary>
    public Changes Save(params IEnumerable<SchoolRow> rows) => With(rows, sql => sql.Save);

    /// <summary>Adds the rows whose ids are not there yet.</summary>
    public Changes Add(params IEnumerable<SchoolRow> rows) => With(rows, sql => sql.Add);

    public Changes Delete(params IEnumerable<SchoolRow> rows) => With(rows, sql => sql.Delete);

    private Changes With(IEnumerable<SchoolRow> rows, Func<RowSql, string> statement)
    {
        Steps.AddRange(rows.Select(row => (row, statement)));
        return this;
    }
}
