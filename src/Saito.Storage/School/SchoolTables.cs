using Dapper;
using Saito.Storage.Catalog;

namespace Saito.Storage.School;

/// <summary>The roster, lessons, accounts and mail: small tables that are read by one number and written a few rows at a time.</summary>
public sealed class SchoolTables
{
    private readonly Engine _engine;

    internal SchoolTables(Engine engine) => _engine = engine;

    /// <summary>Oldest first.</summary>
    public List<T> All<T>()
        where T : SchoolRow => [.. Newest<T>(nameof(SchoolRow.Id), 0, long.MaxValue).AsEnumerable().Reverse()];

    public T? Find<T>(long id)
        where T : SchoolRow => Where<T>(nameof(SchoolRow.Id), id).SingleOrDefault();

    /// <summary>Newest first.</summary>
    public List<T> Where<T>(string column, long value, int limit = int.MaxValue)
        where T : SchoolRow => Newest<T>(column, value, value, limit);

    /// <summary>The rows whose column is from <paramref name="first"/> to <paramref name="last"/>, highest first.</summary>
    public List<T> Newest<T>(string column, long first, long last, int limit = int.MaxValue)
        where T : SchoolRow =>
        _engine.Query<T>(
            RowSql.Of(typeof(T)).Between(column),
            new
            {
                first,
                last,
                limit,
            }
        );

    /// <param name="changes">All of them are written, or none.</param>
    /// <param name="setting">A setting that is written with them.</param>
    public void Write(Changes changes, (string Name, string Value)? setting = null) =>
        _engine.Write(
            (connection, transaction) =>
            {
                changes.Steps.ForEach(step =>
                    connection.Execute(step.Statement(RowSql.Of(step.Row.GetType())), step.Row, transaction)
                );
                if (setting is var (name, value))
                {
                    SettingTable.Set(name, value, connection, transaction);
                }
            }
        );

    /// <summary>Saves a row only if a column still has the value that the caller saw. Of several servers that try, one succeeds.</summary>
    public bool TrySwap(SchoolRow row, string column, long expected)
    {
        var arguments = new DynamicParameters(row);
        arguments.Add("expected", expected);
        return _engine.Change(RowSql.Of(row.GetType()).Swap(column), arguments);
    }
}
